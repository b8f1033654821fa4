#if canImport(SwiftUI)
    import SwiftUI

    extension ObservableStore {
        /// A binding that reads a field, and dispatches an action for each new value.
        public func binding<Value: Equatable>(
            _ field: KeyPath<State, Value>,
            send action: @escaping @MainActor (Value) -> Action
        ) -> Binding<Value> {
            Binding {
                self[field, send: action]
            } set: {
                self[field, send: action] = $0
            }
        }

        /// A binding to the text of a secret, for a `SecureField`.
        public func binding(
            _ field: KeyPath<State, Secret>,
            send action: @escaping @MainActor (Secret) -> Action
        ) -> Binding<String> {
            Binding {
                self[field, send: action].reveal()
            } set: {
                self[field, send: action] = Secret($0)
            }
        }
    }
#endif
