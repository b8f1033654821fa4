/// FIPS 180-4, section 6.1, whose letters these are.
enum SHA1 {
    static func hash(_ blocks: [[UInt32]]) -> [UInt32] {
        blocks.reduce([0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476, 0xC3D2_E1F0], compress)
    }

    private static func compress(_ state: [UInt32], block: [UInt32]) -> [UInt32] {
        var w = block
        for t in 16..<80 {
            w.append([3, 8, 14, 16].map { w[t - $0] }.reduce(0, ^).rotated(left: 1))
        }
        var (a, b, c, d, e) = (state[0], state[1], state[2], state[3], state[4])
        for t in 0..<80 {
            let (f, k): (UInt32, UInt32) =
                switch t / 20 {
                case 0: (b.choosing(c, or: d), 0x5A82_7999)
                case 1: (b ^ c ^ d, 0x6ED9_EBA1)
                case 2: (b.majority(with: c, d), 0x8F1B_BCDC)
                default: (b ^ c ^ d, 0xCA62_C1D6)
                }
            let sum = [a.rotated(left: 5), f, e, k, w[t]].reduce(0, &+)
            (a, b, c, d, e) = (sum, a, b.rotated(left: 30), c, d)
        }
        return zip(state, [a, b, c, d, e]).map(&+)
    }
}
