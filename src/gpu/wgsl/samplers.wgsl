// The samplers that are always bound.

@group(0) var linearClamp: sampler;
@group(0) var linearRepeat: sampler;
@group(0) var nearestClamp: sampler;
// Passes where the reference depth is at least as near as the texel.
@group(0) var depthCompare: sampler_comparison;
