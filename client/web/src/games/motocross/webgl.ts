// Asks the browser what WebGL it has, without loading three.js.

const SOFTWARE = /swiftshader|llvmpipe|software|basic render/i;

/** The name of what would draw, or `null` if the browser gives no such context. */
function probe(failIfMajorPerformanceCaveat: boolean): string | null {
  const gl = document
    .createElement("canvas")
    .getContext("webgl2", { failIfMajorPerformanceCaveat });
  if (!gl) return null;
  const names = gl.getExtension("WEBGL_debug_renderer_info");
  const name = names ? String(gl.getParameter(names.UNMASKED_RENDERER_WEBGL)) : "";
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return name;
}

export function hasWebGl(): boolean {
  return probe(false) !== null;
}

export function hasGpu(): boolean {
  const name = probe(true);
  return name !== null && !SOFTWARE.test(name);
}
