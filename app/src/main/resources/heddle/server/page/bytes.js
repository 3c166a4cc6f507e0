// A file is its bytes, held as in the report: a string with one character for each byte.

/** @param {Uint8Array} array */
export const fromArray = (array) => Array.from(array, (byte) => String.fromCharCode(byte)).join("");

/** @param {string} bytes */
export const toArray = (bytes) => Uint8Array.from(bytes, (char) => char.charCodeAt(0));

/** @param {string} text */
export const encode = (text) => fromArray(new TextEncoder().encode(text));

/** @param {string} bytes */
export const decode = (bytes) => new TextDecoder().decode(toArray(bytes));

/** Turns Heddle's places, which count bytes, into the editor's, which count characters. */
export class Lines {
  /** @param {string} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.starts = [
      0,
      ...Array.from(bytes.matchAll(/\r\n|\r|\n/g), (end) => end.index + end[0].length),
    ];
  }

  /**
   * @param {number} line from 1
   * @param {number} column from 1
   */
  offset(line, column) {
    return (this.starts[line - 1] ?? this.bytes.length) + column - 1;
  }

  /** @param {number} offset */
  point(offset) {
    const row = this.starts.findLastIndex((start) => start <= offset);
    return { row, column: decode(this.bytes.slice(this.starts[row], offset)).length };
  }

  /** @param {Place} place */
  span({ line, column, length }) {
    const start = this.offset(line, column);
    return { start: this.point(start), end: this.point(start + length) };
  }

  /** @param {Place} place */
  text({ line, column, length }) {
    const start = this.offset(line, column);
    return decode(this.bytes.slice(start, start + length));
  }
}
