/// A value that takes time to load, and may fail to.
public indirect enum Loadable<Value, Failure: Error> {
    /// Nothing has been asked for.
    case idle
    /// The value is on its way.
    case loading
    /// The value arrived.
    case loaded(Value)
    /// The value could not be loaded.
    case failed(Failure)

    /// The value, if it is loaded.
    public var value: Value? {
        if case .loaded(let value) = self { value } else { nil }
    }

    /// The error, if loading failed.
    public var error: Failure? {
        if case .failed(let error) = self { error } else { nil }
    }

    /// Whether the value is on its way.
    public var isLoading: Bool {
        if case .loading = self { true } else { false }
    }

}

extension Loadable: Equatable where Value: Equatable, Failure: Equatable {}
extension Loadable: Hashable where Value: Hashable, Failure: Hashable {}
extension Loadable: Sendable where Value: Sendable {}
