// Vectors, rotations and the triangle meshes that the scenes are made of.
const { PI, sin, cos, hypot } = Math;

/** @param {number[]} a @param {number[]} b */
export const sub = (a, b) => a.map((x, i) => x - b[i]);
/** @param {number[]} a @param {number[]} b */
const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
/** @param {number[]} a */
export const unit = (a) => a.map((x) => x / hypot(...a));
/** @param {number} angle */
export const yaw = (angle) => [0, sin(angle / 2), 0, cos(angle / 2)];
/**
 * The roll-free rotation that turns -Z towards `direction`.
 * @param {number[]} direction
 */
export function facing(direction) {
  const [x, y, z] = unit(direction);
  const a = Math.atan2(-x, -z) / 2,
    b = Math.asin(y) / 2;
  return [cos(a) * sin(b), sin(a) * cos(b), -sin(a) * sin(b), cos(a) * cos(b)];
}

export class Shape {
  /** @type {number[]} */
  positions = [];
  /** @type {number[]} */
  normals = [];
  /** @type {number[]} */
  uvs = [];
  /** @type {number[]} */
  indices = [];

  /**
   * A box standing on (x, y, z).
   * @param {number} x
   * @param {number} y
   * @param {number} z
   * @param {number} width
   * @param {number} height
   * @param {number} depth
   */
  box(x, y, z, width, height, depth) {
    const centre = [x, y + height / 2, z],
      half = [width / 2, height / 2, depth / 2];
    for (let axis = 0; axis < 3; axis++) {
      for (const side of [-1, 1]) {
        const first = this.positions.length / 3;
        for (const [s, t] of [
          [-1, -1],
          [1, -1],
          [1, 1],
          [-1, 1],
        ]) {
          const corner = [];
          corner[axis] = side;
          corner[(axis + 1) % 3] = s * side;
          corner[(axis + 2) % 3] = t;
          this.positions.push(...corner.map((c, i) => centre[i] + c * half[i]));
          this.normals.push(...[0, 1, 2].map((i) => (i === axis ? side : 0)));
          this.uvs.push((s + 1) / 2, (1 - t) / 2);
        }
        this.indices.push(...[0, 1, 2, 0, 2, 3].map((i) => first + i));
      }
    }
    return this;
  }

  /**
   * A smooth surface point(u, v) over the unit square, facing along dv x du.
   * @param {number} columns
   * @param {number} rows
   * @param {(u: number, v: number) => number[]} point
   */
  surface(columns, rows, point) {
    const first = this.positions.length / 3,
      e = 1e-4;
    for (let j = 0; j <= rows; j++) {
      for (let i = 0; i <= columns; i++) {
        const u = i / columns,
          v = j / rows,
          w = Math.min(Math.max(v, 2 * e), 1 - 2 * e);
        this.positions.push(...point(u, v));
        this.uvs.push(u, v);
        this.normals.push(
          ...unit(
            cross(sub(point(u, w + e), point(u, w - e)), sub(point(u + e, w), point(u - e, w))),
          ),
        );
        const a = first + j * (columns + 1) + i,
          b = a + columns + 1;
        if (i < columns && j < rows) this.indices.push(a, b, a + 1, a + 1, b, b + 1);
      }
    }
    return this;
  }

  /** @param {number} y @param {number} radius @param {number} columns @param {number} rows */
  ball(y, radius, columns, rows, ribs = 0, ribDepth = 0) {
    return this.surface(columns, rows, (u, v) => {
      const r = radius * sin(PI * v) * (1 + ribDepth * sin(PI * v) * cos(2 * PI * u * ribs));
      return [r * cos(2 * PI * u), y - radius * cos(PI * v), r * sin(2 * PI * u)];
    });
  }

  /**
   * @param {number} y
   * @param {number} radius
   * @param {number} tube
   * @param {number} columns
   * @param {number} rows
   */
  ring(y, radius, tube, columns, rows, waves = 0) {
    return this.surface(columns, rows, (u, v) => {
      const r = radius + tube * cos(2 * PI * v);
      return [
        r * cos(2 * PI * u),
        y + tube * (sin(2 * PI * v) + 0.6 * sin(2 * PI * u * waves)),
        r * sin(2 * PI * u),
      ];
    });
  }
}
