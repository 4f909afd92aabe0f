// The ground's shader. The chart says where the track is, and noise does the rest.
import { Color, ShaderMaterial, type Texture, UniformsLib, UniformsUtils } from "three";
import type { Land } from "./land";
import { SKYLIGHT, SUN, SUNLIGHT } from "./sky";

const VERTEX = /* glsl */ `
#include <common>
#include <fog_pars_vertex>
#include <shadowmap_pars_vertex>
varying vec2 place;
varying vec3 facing;

void main() {
  place = position.xy;
  facing = normal;
  #include <beginnormal_vertex>
  #include <defaultnormal_vertex>
  #include <begin_vertex>
  #include <project_vertex>
  #include <worldpos_vertex>
  #include <shadowmap_vertex>
  #include <fog_vertex>
}`;

const FRAGMENT = /* glsl */ `
#include <common>
#include <fog_pars_fragment>
#include <lights_pars_begin>
#include <shadowmap_pars_fragment>
#include <shadowmask_pars_fragment>
uniform sampler2D chart, grain;
uniform vec4 bounds;
uniform float halfWidth, reach;
uniform vec3 lush, parched, damp, dry, rock, sun, sunlight, skylight;
varying vec2 place;
varying vec3 facing;

void main() {
  vec4 here = texture2D(chart, (place - bounds.xy) / bounds.zw);
  vec4 broad = texture2D(grain, place / 83.0);
  vec4 fine = texture2D(grain, place / 4.3);
  float left = (here.r - 0.5) * halfWidth * 3.0;
  float clearance = here.g * reach - halfWidth + (fine.r - 0.5) * 1.3 + (broad.b - 0.5);

  // Noise that changes quickly across the track and slowly along it makes the ruts.
  vec4 ruts = texture2D(grain, vec2((left + broad.r * 1.5) / 7.0, broad.r * 0.3 + fine.r * 0.012));
  float worn = (0.45 + 0.55 * here.a) * (1.0 - smoothstep(-1.6, 0.0, clearance));
  float dryness = 0.72 - worn * 0.32 + (ruts.g - 0.5) * worn * 1.7 + (broad.g - 0.5) * 0.8;
  vec3 dirt = mix(damp, dry, saturate(dryness + (fine.b - 0.5) * 0.55));

  float drought = broad.r * 1.5 + broad.b * 0.5 + fine.g * 0.5 - 0.8;
  drought += 0.4 * (1.0 - smoothstep(0.0, 3.0, clearance));
  vec3 turf = mix(lush, parched, saturate(drought)) * (0.68 + 0.64 * fine.b);
  turf = mix(rock * (0.6 + 0.8 * fine.g), turf, smoothstep(0.7, 0.84, facing.z + broad.b * 0.1));
  float grown = smoothstep(0.0, 0.7, clearance);

  // The sun is made harsher than it is, so that a rider can read the slopes ahead.
  float slope = (dot(normalize(facing), sun) - sun.z) * 1.35 + sun.z;
  float relief = (ruts.a - 0.5) * worn * 1.1 + (fine.a - 0.5) * mix(0.75, 0.4, grown);
  float lit = max(slope + relief, 0.0) * here.b * getShadowMask();
  vec3 light = skylight * (0.35 + 0.55 * facing.z * facing.z) + sunlight * lit * 1.15;
  gl_FragColor = vec4(mix(dirt, turf, grown) * light, 1.0);
  #include <colorspace_fragment>
  #include <fog_fragment>
}`;

export function soil(land: Land, grain: Texture): ShaderMaterial {
  const { turf, dirt, rock } = land.palette;
  const values = {
    chart: land.chart(),
    grain,
    bounds: land.bounds,
    halfWidth: land.halfWidthM,
    reach: land.reachM,
    lush: new Color(turf[0]),
    parched: new Color(turf[1]),
    damp: new Color(dirt[0]),
    dry: new Color(dirt[1]),
    rock: new Color(rock),
    sun: SUN,
    sunlight: SUNLIGHT,
    skylight: SKYLIGHT,
  };
  const uniforms = UniformsUtils.merge([UniformsLib.fog, UniformsLib.lights]);
  for (const [name, value] of Object.entries(values)) uniforms[name] = { value };
  const shaders = { vertexShader: VERTEX, fragmentShader: FRAGMENT };
  return new ShaderMaterial({ ...shaders, uniforms, fog: true, lights: true });
}
