/// What is wrong with something that a user wrote. It never repeats what may be a secret.
package struct ValidationError: Error, Hashable, CustomStringConvertible {
    package let description: String

    package init(_ description: String) {
        self.description = description
    }
}
