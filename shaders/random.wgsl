// The twin of `src/grow/random.rs`.

fn rotate(x: u32, by: u32) -> u32 {
    return (x << by) | (x >> (32u - by));
}

fn mix_round(x: vec4<u32>, left: u32, right: u32) -> vec4<u32> {
    let a = x.x + x.y;
    let c = x.z + x.w;
    return vec4(a, rotate(x.w, right) ^ c, c, rotate(x.y, left) ^ a);
}

fn odd_rounds(x: vec4<u32>) -> vec4<u32> {
    return mix_round(mix_round(mix_round(mix_round(x, 10u, 26u), 11u, 21u), 13u, 27u), 23u, 5u);
}

fn even_rounds(x: vec4<u32>) -> vec4<u32> {
    return mix_round(mix_round(mix_round(mix_round(x, 6u, 20u), 17u, 11u), 25u, 10u), 18u, 20u);
}

fn threefry(key: vec4<u32>, counter: vec4<u32>) -> vec4<u32> {
    let parity = 0x1bd11bdau ^ key.x ^ key.y ^ key.z ^ key.w;
    var x = counter + key;
    x = odd_rounds(x) + vec4(key.yzw, parity + 1u);
    x = even_rounds(x) + vec4(key.zw, parity, key.x + 2u);
    x = odd_rounds(x) + vec4(key.w, parity, key.x, key.y + 3u);
    x = even_rounds(x) + vec4(parity, key.xy, key.z + 4u);
    return odd_rounds(x) + vec4(key.xyz, key.w + 5u);
}

struct Streams {
    start: vec2<u32>,
    walk: vec2<u32>,
    jitter: vec2<u32>,
}

fn streams(seed: vec2<u32>, layer: Layer, serial: u32) -> Streams {
    let x = threefry(vec4(seed, layer.zone, layer.material), vec4(serial, 0u, 0u, 0u));
    return Streams(x.xy, x.zw, x.xy ^ x.wz);
}

fn random_word(stream: vec2<u32>, index: u32) -> u32 {
    var x = index * 0x9e3779b9u + stream.x;
    x = (x ^ (x >> 16u)) * 0x21f0aaadu;
    x = ((x ^ (x >> 15u)) + stream.y) * 0x735a2d97u;
    return x ^ (x >> 15u);
}

fn random_below(stream: vec2<u32>, index: u32, bound: u32) -> u32 {
    return multiply_wide(random_word(stream, index), bound).y;
}
