/** A .NET type. It offers the constructors, as `new`, and the static members. */
export interface ClrType<Instance = unknown> {
  /** For the compiler only. */
  readonly "~instance"?: Instance;
}

/** A .NET `byte[]`, `int[]` or `double[]`. It crosses the pipe as bytes. */
export interface Bulk extends Iterable<number> {
  readonly Length: number;
}

/** What a .NET exception is in a script. */
export interface ClrError extends Error {
  readonly clrType: string;
  readonly exception: unknown;
}

/** The binder. `Types` maps full names to types, and comes from the generated declarations. */
export interface Clr<Types> {
  /** `typeArguments` close a generic type. */
  type<Name extends keyof Types>(name: Name, ...typeArguments: ClrType[]): NonNullable<Types[Name]>;
  /** Whether this release has the type. For a member, use `in`. */
  has(name: keyof Types): boolean;
  is<T>(value: unknown, type: ClrType<T>): value is T;
  /** The full name of an object's type. */
  typeName(value: object): string;
  /** A number or an enum name as one exact type, for a parameter of type `object`. A name is one in `System`. */
  box(type: string | ClrType, value: unknown): object;
  list<T>(collection: Iterable<T>): T[];
  /** The numbers at these member paths, such as `Location.X`, item after item. */
  pluck(collection: Iterable<unknown>, paths: readonly string[]): Bulk;
  /** A method with `ref` or `out` parameters returns `[result, ...outputs]`. */
  implement<T>(type: ClrType<T>, methods: object): T;
  generic(target: object, method: string, types: ClrType | readonly ClrType[], ...args: unknown[]): unknown;
  /** Has an object that the API returned closed when the call ends, as constructed ones are. */
  own<T extends object>(value: T): T;
  /** Lets an object outlive the call. */
  keep<T extends object>(value: T): T;
}
