// 64-bit arithmetic on pairs of words, the low one first.

fn multiply_wide(a: u32, b: u32) -> vec2<u32> {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let across = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let middle = (a & 0xffffu) * (b >> 16u) + (across & 0xffffu);
    return vec2(a * b, (a >> 16u) * (b >> 16u) + (across >> 16u) + (middle >> 16u));
}

fn add_wide(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

// The 32 bits from the highest set bit down, and the count of clear bits above them. `a` is not 0.
fn normalise_wide(a: vec2<u32>) -> vec2<u32> {
    let upper = select(a, vec2(0u, a.x), a.y == 0u);
    let zeros = countLeadingZeros(upper.y) & 31u;
    return vec2((upper.y << zeros) | (upper.x >> 1u >> (31u - zeros)), zeros + select(0u, 32u, a.y == 0u));
}

// 2^32 x a / b, for a < b < 2^31.
fn divide_wide(a: u32, b: u32) -> u32 {
    var rest = a;
    var quotient = 0u;
    for (var bit = 0u; bit < 32u; bit++) {
        rest <<= 1u;
        quotient = (quotient << 1u) | u32(rest >= b);
        rest -= select(0u, b, rest >= b);
    }
    return quotient;
}
