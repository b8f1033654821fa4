/// What `makeAction` was given, if it made `action`. A case cannot be taken apart without a pattern,
/// so this tries each part of the action that has the right type.
func findPayload<Payload, Action: Equatable>(
    of action: Action, madeBy makeAction: (Payload) -> Action
)
    -> Payload?
{
    func search(_ value: Any) -> Payload? {
        if let payload = value as? Payload, makeAction(payload) == action { return payload }
        let mirror = Mirror(reflecting: value)
        guard mirror.displayStyle != .class, mirror.displayStyle != .collection else { return nil }
        for child in mirror.children {
            if let payload = search(child.value) { return payload }
        }
        return nil
    }
    return search(action)
}
