extension Effect {
    /// This effect with each of its actions transformed. Its ids stay as they are.
    @MainActor
    public func map<NewAction>(
        _ transform: @escaping @MainActor (Action) -> NewAction
    ) -> Effect<NewAction> {
        Effect<NewAction>(
            parts: parts?.map {
                Effect<NewAction>.Part(operation: $0.operation.map(transform), traits: $0.traits)
            })
    }

    /// This effect with its ids made private to a scope, and under the id of the whole scope.
    func confined(to scope: Int) -> Effect {
        changingParts { part in
            part.traits.ids = part.traits.ids.map { $0.within(scope) } + [.everything(in: scope)]
            if case .cancel(let id) = part.operation { part.operation = .cancel(id.within(scope)) }
        }
    }
}

extension Effect.Operation {
    @MainActor
    fileprivate func map<NewAction>(
        _ transform: @escaping @MainActor (Action) -> NewAction
    ) -> Effect<NewAction>.Operation {
        switch self {
        case .send(let action):
            .send(transform(action))
        case .delay(let delay, let action):
            .delay(delay, transform(action))
        case .run(let work, let deadline):
            .run(
                { send in await work { send(transform($0)) } },
                deadline.map { deadline in
                    .init(limit: deadline.limit) { deadline.action().map(transform) }
                })
        case .listen(let work):
            .listen { send in await work { send(transform($0)) } }
        case .cancel(let id):
            .cancel(id)
        }
    }
}
