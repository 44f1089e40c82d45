// Turns what the module returns into objects.

/** Parses JSON, if there is any. */
export function parsed<T>(json: string | undefined): T | undefined {
  return json === undefined ? undefined : JSON.parse(json);
}

/** Views of equal parts of an array. */
export function split(planes: Uint16Array, count: number): Uint16Array<ArrayBuffer>[] {
  const length = planes.length / count;
  return Array.from({ length: count }, (_, at) => new Uint16Array(planes.buffer as ArrayBuffer, 2 * at * length, length));
}
