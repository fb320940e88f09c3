// A table in each format that the product reads.

import { createRequire } from "node:module";

/** @typedef {string[][]} Rows */

const DBF_FIELD_BYTES = 32;

/**
 * @param {import("xlsx").BookType} bookType
 * @returns {(rows: Rows) => Buffer}
 */
const sheetJs = (bookType) => (rows) => {
  // Loaded late, so that it adds nothing to the memory of a process that finds its files written.
  /** @type {typeof import("xlsx")} */
  const { utils, write } = createRequire(import.meta.url)("xlsx");
  const book = utils.book_new();
  utils.book_append_sheet(book, utils.aoa_to_sheet(rows), "Sheet1");
  return write(book, { bookType, type: "buffer", bookSST: true, compression: true });
};

/** @param {Rows} rows */
function mht(rows) {
  const page = sheetJs("html")(rows).toString("base64").replace(/.{76}/g, "$&\r\n");
  const headers = 'Content-Type: text/html; charset="utf-8"\r\nContent-Transfer-Encoding: base64';
  const archive = 'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="part"';
  return `${archive}\r\n\r\n--part\r\n${headers}\r\n\r\n${page}\r\n--part--\r\n`;
}

/**
 * dBase III in UTF-8, with the field names of 卫统, since SheetJS writes no Chinese in it.
 * @param {Rows} rows
 */
function dbf([, ...rows]) {
  const fields = Object.entries({ BAH: 10, CYKB: 20, SSJCZRQ1: 10, SSJCZMC1: 254 });
  const header = Buffer.alloc(DBF_FIELD_BYTES * (fields.length + 1) + 1);
  const length = fields.reduce((total, [, bytes]) => total + bytes, 1);
  header.set([3, 124, 3, 1]);
  header.writeUInt32LE(rows.length, 4);
  header.writeUInt16LE(header.length, 8);
  header.writeUInt16LE(length, 10);
  header.write("\r", header.length - 1);
  const records = Buffer.alloc(rows.length * length, " ");
  let offset = 1;
  for (const [column, [name, bytes]] of fields.entries()) {
    const at = DBF_FIELD_BYTES * (column + 1);
    header.write(`${name.padEnd(11, "\0")}C`, at);
    header[at + 16] = bytes;
    for (const [row, cells] of rows.entries()) {
      records.write(String(cells[column]), row * length + offset, bytes);
    }
    offset += bytes;
  }
  return Buffer.concat([header, records]);
}

/** @type {Record<string, (rows: Rows) => string | Buffer>} */
export const FORMATS = {
  csv: sheetJs("csv"),
  xls: sheetJs("biff8"),
  xlsb: sheetJs("xlsb"),
  ods: sheetJs("ods"),
  dbf,
  html: sheetJs("html"),
  mht,
  xml: sheetJs("xlml"),
  xlsx: sheetJs("xlsx"),
};
