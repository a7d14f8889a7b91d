// Autodesk.AutoCAD.Geometry. It shares no code with the product's.
export class Point3d {
  constructor(
    public X = 0,
    public Y = 0,
    public Z = 0,
  ) {}
}

export class Vector3d {
  constructor(
    public X = 0,
    public Y = 0,
    public Z = 0,
  ) {}
}

export class Scale3d {
  constructor(
    public X = 1,
    public Y = 1,
    public Z = 1,
  ) {}
}

export class Point2d {
  constructor(
    public X = 0,
    public Y = 0,
  ) {}
}

export class List {
  constructor(public items = []) {}

  get Count() {
    return this.items.length;
  }

  [Symbol.iterator]() {
    return this.items[Symbol.iterator]();
  }

  Dispose() {}
}
export class Point3dCollection extends List {}
export class Point2dCollection extends List {}
export class DoubleCollection extends List {}

export class Matrix3d {
  constructor(public rows) {}

  #times({ X, Y, Z = 0 }, weight) {
    return [0, 4, 8].map(
      (at) => this.rows[at] * X + this.rows[at + 1] * Y + this.rows[at + 2] * Z + this.rows[at + 3] * weight,
    );
  }

  point(point) {
    return new Point3d(...this.#times(point, 1));
  }

  vector(vector) {
    return new Vector3d(...this.#times(vector, 0));
  }

  get scale() {
    return Math.hypot(this.rows[0], this.rows[4], this.rows[8]);
  }

  get mirrors() {
    return this.rows[0] * this.rows[5] < this.rows[1] * this.rows[4];
  }
}

/** Each is its points at shares of its length. */
export class Curve2d {
  constructor(public at) {}

  GetSamplePoints(count) {
    return Array.from({ length: count }, (_, place) => new Point2d(...this.at(place / (count - 1))));
  }
}
export class LineSegment2d extends Curve2d {}
export class CircularArc2d extends Curve2d {}
