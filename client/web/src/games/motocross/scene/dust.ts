// Dust and clods. Each is written once, at its birth, and the GPU moves it from there.
import { BufferAttribute, BufferGeometry, Color, Points, ShaderMaterial, Vector3 } from "three";
import { dice } from "../noise";

const MOST = 900;

const VERTEX = /* glsl */ `
uniform float now, pixels;
attribute vec3 velocity;
attribute vec2 birth;
varying float strength, clod;

void main() {
  float age = now - birth.x;
  clod = birth.y;
  float spent = age / mix(1.5, 0.75, clod);
  // Dust slows in the air and swells; a clod keeps its size and falls.
  vec3 drift = velocity * (1.0 - exp(-2.0 * age)) / 2.0;
  vec3 flight = velocity * age - vec3(0.0, 0.0, 4.9 * age * age);
  vec4 seen = modelViewMatrix * vec4(position + mix(drift, flight, clod), 1.0);
  float cloud = 0.3 * (1.0 - spent) * smoothstep(0.0, 0.06, spent) * smoothstep(1.5, 5.0, -seen.z);
  strength = mix(cloud, 1.0, clod);
  bool alive = spent >= 0.0 && spent < 1.0 && -seen.z > 1.5;
  gl_Position = alive ? projectionMatrix * seen : vec4(2.0, 2.0, 2.0, 1.0);
  gl_PointSize = mix(0.45 + 1.9 * spent, 0.045, clod) * projectionMatrix[1][1] * pixels / max(-2.0 * seen.z, 1.0);
}`;

const FRAGMENT = /* glsl */ `
uniform vec3 dust, earth;
varying float strength, clod;

void main() {
  float edge = 1.0 - smoothstep(clod * 0.35, 0.5, length(gl_PointCoord - 0.5));
  gl_FragColor = vec4(mix(dust, earth, clod), strength * edge);
  #include <colorspace_fragment>
}`;

export class Dust extends Points {
  private readonly origins = new BufferAttribute(new Float32Array(MOST * 3), 3);
  private readonly velocities = new BufferAttribute(new Float32Array(MOST * 3), 3);
  private readonly births = new BufferAttribute(new Float32Array(MOST * 2).fill(-99), 2);
  private readonly now = { value: 0 };
  private readonly pixels = { value: 1 };
  private readonly roll = dice(4);
  private next = 0;

  constructor([damp, dry]: [string, string]) {
    super(new BufferGeometry());
    this.geometry
      .setAttribute("position", this.origins)
      .setAttribute("velocity", this.velocities)
      .setAttribute("birth", this.births);
    const dust = { value: new Color(dry).lerp(new Color("#f4e6cc"), 0.4) };
    this.material = new ShaderMaterial({
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      uniforms: { now: this.now, pixels: this.pixels, dust, earth: { value: new Color(damp) } },
      transparent: true,
      depthWrite: false,
    });
    this.frustumCulled = false;
  }

  /** `pixels` is the height of the picture. */
  advance(seconds: number, pixels: number): void {
    this.now.value += seconds;
    this.pixels.value = pixels;
  }

  /** What a tyre has thrown up in the last `seconds`, on its way to `at`. */
  raise(at: Vector3, velocity: Vector3, seconds: number, perSecond: number): void {
    const { roll } = this;
    for (let left = seconds * perSecond - roll(0, 1); left > 0; left--) {
      const [agoS, clod] = [roll(0, seconds), roll(0, 1) < 0.5];
      const origin = at.clone().addScaledVector(velocity, -agoS);
      const thrown = new Vector3(
        roll(-0.9, 0.9),
        roll(-0.9, 0.9),
        clod ? roll(2, 4) : roll(0.5, 1.8),
      );
      thrown.addScaledVector(velocity, clod ? roll(0.4, 0.7) : 0.45);
      this.origins.setXYZ(this.next, origin.x, origin.y, origin.z + 0.15);
      this.velocities.setXYZ(this.next, thrown.x, thrown.y, thrown.z);
      this.births.setXY(this.next, this.now.value - agoS, Number(clod));
      this.next = (this.next + 1) % MOST;
      for (const buffer of [this.origins, this.velocities, this.births]) buffer.needsUpdate = true;
    }
  }
}
