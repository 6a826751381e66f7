// Draws meshes on the GPU. A mesh is sent once; panning, zooming and new limits change only uniforms.

import { STRIDE } from "./mesh.js";

const VERTEX = `#version 300 es
layout(location = 0) in vec4 first;
layout(location = 1) in vec4 second;
layout(location = 2) in vec2 datum;
uniform mat3x2 matrix;
uniform vec2 limits;
uniform vec3 grey;
uniform sampler2D colours;
flat out vec3 colour;

void main() {
  vec2 corners[4] = vec2[4](first.xy, first.zw, second.zw, second.xy);
  float fraction = clamp((datum.x - limits.x) / (limits.y - limits.x), 0.0, 1.0);
  colour = datum.y > 0.5 ? grey : texelFetch(colours, ivec2(255.0 * fraction + 0.5, 0), 0).rgb;
  gl_Position = vec4(matrix * vec3(corners[gl_VertexID], 1.0), 0.0, 1.0);
}`;

const FRAGMENT = `#version 300 es
precision mediump float;
flat in vec3 colour;
out vec4 pixel;

void main() {
  pixel = vec4(colour, 1.0);
}`;

export class WebGl {
  #gl;
  #program;
  #buffers = new WeakMap();

  /** Throws if the browser has no WebGL 2. `onLoss` is called if the GPU goes away. */
  constructor(onLoss) {
    const gl = (this.#gl = document.createElement("canvas").getContext("webgl2", { depth: false }));
    if (!gl) throw new Error("there is no WebGL 2");
    gl.canvas.addEventListener("webglcontextlost", onLoss);
    const program = (this.#program = gl.createProgram());
    for (const [type, source] of [
      [gl.VERTEX_SHADER, VERTEX],
      [gl.FRAGMENT_SHADER, FRAGMENT],
    ]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    gl.useProgram(program);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  }

  /** Draws off screen, and copies that to the target. `matrix` and `box` are in its own pixels. */
  paint(target, mesh, matrix, box, { limits, colours, grey = [0, 0, 0] }) {
    const gl = this.#gl;
    const uniform = (name) => gl.getUniformLocation(this.#program, name);
    if (gl.canvas.width < box.width) gl.canvas.width = box.width;
    if (gl.canvas.height < box.height) gl.canvas.height = box.height;
    gl.viewport(0, gl.canvas.height - box.height, box.width, box.height);
    gl.clear(gl.COLOR_BUFFER_BIT);

    const toClip = new DOMMatrix([2 / box.width, 0, 0, -2 / box.height, -1, 1]).translate(
      -box.left,
      -box.top,
    );
    const { a, b, c, d, e, f } = toClip.multiply(matrix);
    gl.uniformMatrix3x2fv(uniform("matrix"), false, [a, b, c, d, e, f]);
    gl.uniform2fv(uniform("limits"), limits);
    gl.uniform3fv(
      uniform("grey"),
      grey.map((part) => part / 255),
    );
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGB,
      256,
      1,
      0,
      gl.RGB,
      gl.UNSIGNED_BYTE,
      Uint8Array.from(colours.flat()),
    );
    this.#bind(mesh);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, mesh.length);
    target.drawImage(gl.canvas, 0, 0, box.width, box.height, box.left, box.top, box.width, box.height);
  }

  #bind(mesh) {
    const gl = this.#gl;
    const isNew = !this.#buffers.has(mesh);
    if (isNew) this.#buffers.set(mesh, gl.createBuffer());
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers.get(mesh));
    if (isNew) gl.bufferData(gl.ARRAY_BUFFER, mesh.numbers, gl.STATIC_DRAW, 0, mesh.length * STRIDE);
    [4, 4, 2].forEach((size, location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * STRIDE, 16 * location);
      gl.vertexAttribDivisor(location, 1);
    });
  }
}
