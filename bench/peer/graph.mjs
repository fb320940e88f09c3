// Builds ONNX graphs of Transformer layers, in each of the forms that the peer may run fastest.

import proto from "onnx-proto";

const { AttributeProto, ModelProto, TensorProto } = proto.onnx;
const { FLOAT, INT8, INT32, INT64, UINT8 } = TensorProto.DataType;

/**
 * @typedef {object} Form
 * @property {"f32" | "int8" | "nbits8"} products `MatMul`, `DynamicQuantizeMatMul` or `MatMulNBits`
 * @property {"fused" | "plain"} attention `MultiHeadAttention`, or the operators that it stands for
 */
/** @typedef {{values: Float32Array, inputs: number, outputs: number}} Matrix a row for each output */
/** @typedef {[key: string, value: string]} Memory both are [batch, head, token, feature] */
/** @typedef {Record<string, number | number[] | {float: number}>} Attributes */

const MICROSOFT = "com.microsoft";
const NBITS_BLOCK = 64;

/** @param {Matrix} matrix */
function quantized({ values, inputs, outputs }) {
  const [bytes, scales] = [new Int8Array(values.length), new Float32Array(outputs)];
  for (let output = 0; output < outputs; output++) {
    const row = values.subarray(output * inputs, (output + 1) * inputs);
    const scale = row.reduce((peak, value) => Math.max(peak, Math.abs(value)), 0) / 127 || 1;
    bytes.set(
      row.map((value) => Math.round(value / scale)),
      output * inputs,
    );
    scales[output] = scale;
  }
  return { bytes, scales };
}

/**
 * @template {Int8Array | Float32Array} T
 * @param {T} values
 * @param {number} rows
 */
function transposed(values, rows) {
  const [result, columns] = [/** @type {T} */ (values.slice()), values.length / rows];
  for (let at = 0; at < values.length; at++) {
    result[(at % columns) * rows + ((at / columns) | 0)] = Number(values[at]);
  }
  return result;
}

/** @param {[string, Attributes[string]]} entry */
function attribute([name, value]) {
  const types = AttributeProto.AttributeType;
  if (typeof value === "number") return { name, type: types.INT, i: value };
  if (Array.isArray(value)) return { name, type: types.INTS, ints: value };
  return { name, type: types.FLOAT, f: value.float };
}

/** A graph under construction. A value is its name, and states are [batch, token, feature]. */
export class Graph {
  /** @type {Record<"node" | "initializer" | "input" | "output", object[]>} */
  #parts = { node: [], initializer: [], input: [], output: [] };
  #values = 0;

  /**
   * @param {Form} form
   * @param {{width: number, heads: number}} size
   */
  constructor(form, { width, heads }) {
    this.form = form;
    this.width = width;
    this.heads = heads;
  }

  #fresh() {
    return `v${this.#values++}`;
  }

  /**
   * @param {string} name
   * @param {(number | string)[]} shape a string names a length that varies
   * @param {"float" | "int32"} type
   */
  input(name, shape, type = "float") {
    const dim = shape.map((size) =>
      typeof size === "number" ? { dimValue: size } : { dimParam: size },
    );
    const elemType = type === "float" ? FLOAT : INT32;
    this.#parts.input.push({ name, type: { tensorType: { elemType, shape: { dim } } } });
    return name;
  }

  /**
   * @param {string} name
   * @param {string} length
   * @returns {Memory}
   */
  memoryInput(name, length) {
    const shape = [1, this.heads, length, this.width / this.heads];
    return [this.input(`${name}_key`, shape), this.input(`${name}_value`, shape)];
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  output(name, value) {
    this.#parts.node.push({ opType: "Identity", input: [value], output: [name] });
    this.#parts.output.push({ name, type: { tensorType: { elemType: FLOAT } } });
  }

  /**
   * @param {string} name
   * @param {Memory} memory
   */
  memoryOutput(name, [key, value]) {
    this.output(`${name}_key`, key);
    this.output(`${name}_value`, value);
  }

  /**
   * @param {Float32Array | Int8Array | Uint8Array | BigInt64Array} data
   * @param {number[]} dims
   */
  constant(data, dims = [data.length]) {
    const types = { Float32Array: FLOAT, Int8Array: INT8, Uint8Array: UINT8, BigInt64Array: INT64 };
    const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    const name = this.#fresh();
    this.#parts.initializer.push({
      name,
      dims,
      dataType: types[data[Symbol.toStringTag]],
      rawData,
    });
    return name;
  }

  /** @param {number[]} values */
  integers(...values) {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /**
   * Adds an operator with three outputs at most. A leading `ms.` names one of Microsoft's.
   * @param {string} type
   * @param {string[]} input
   * @param {Attributes} attributes
   * @returns {[string, string, string]}
   */
  ops(type, input, attributes, outputs = 3) {
    /** @type {[string, string, string]} */
    const names = [this.#fresh(), this.#fresh(), this.#fresh()];
    this.#parts.node.push({
      opType: type.replace("ms.", ""),
      domain: type.startsWith("ms.") ? MICROSOFT : "",
      input,
      output: names.slice(0, outputs),
      attribute: Object.entries(attributes).map(attribute),
    });
    return names;
  }

  /**
   * @param {string} type
   * @param {string[]} input
   * @param {Attributes} attributes
   */
  op(type, input, attributes = {}) {
    return this.ops(type, input, attributes, 1)[0];
  }

  /**
   * Cuts the features into equal parts.
   * @param {string} x
   * @param {2 | 3} parts
   */
  split(x, parts) {
    return this.ops("Split", [x], { axis: 2 }, parts);
  }

  /**
   * Each sequence's first token.
   * @param {string} x
   */
  first(x, axis = 1) {
    return this.op("Slice", [x, this.integers(0), this.integers(1), this.integers(axis)]);
  }

  /**
   * @param {string} x
   * @param {Matrix} matrix
   */
  product(x, matrix) {
    const { values, inputs, outputs } = matrix;
    if (this.form.products === "f32") {
      const weights = transposed(values, outputs);
      return this.op("MatMul", [x, this.constant(weights, [inputs, outputs])]);
    }
    const { bytes, scales } = quantized(matrix);
    if (this.form.products === "int8") {
      const weights = this.constant(transposed(bytes, outputs), [inputs, outputs]);
      return this.op("ms.DynamicQuantizeMatMul", [x, weights, this.constant(scales)]);
    }
    const blocks = inputs / NBITS_BLOCK;
    const shifted = new Uint8Array(bytes).map((value) => value + 128);
    const blockScales = Float32Array.from([...scales].flatMap((one) => Array(blocks).fill(one)));
    return this.op(
      "ms.MatMulNBits",
      [x, this.constant(shifted, [outputs, blocks, NBITS_BLOCK]), this.constant(blockScales)],
      { K: inputs, N: outputs, bits: 8, block_size: NBITS_BLOCK, accuracy_level: 4 },
    );
  }

  /**
   * The products of each of `rows` with each of `others`.
   * @param {string} rows
   * @param {string} others
   * @param {number} scale
   */
  scores(rows, others, scale) {
    return this.op("ms.FusedMatMul", [rows, others], { transB: 1, alpha: { float: scale } });
  }

  /** @param {string} x */
  byHead(x) {
    const shape = this.integers(0, 0, this.heads, this.width / this.heads);
    return this.op("Transpose", [this.op("Reshape", [x, shape])], { perm: [0, 2, 1, 3] });
  }

  /**
   * @param {string} x keys and values side by side
   * @returns {Memory}
   */
  memory(x) {
    const [key, value] = this.split(x, 2);
    return [this.byHead(key), this.byHead(value)];
  }

  /**
   * Attention on keys and values that are already laid out by head.
   * @param {string} query
   * @param {Memory} memory
   * @param {string} bias added to the scores; empty for none
   */
  attend(query, [key, value], bias) {
    if (this.form.attention === "fused") return this.#fused([query, key, value], bias, [])[0];
    const scores = this.scores(this.byHead(query), key, Math.sqrt(this.heads / this.width));
    const weights = this.op("Softmax", [bias ? this.op("Add", [scores, bias]) : scores]);
    const mixed = this.op("Transpose", [this.op("MatMul", [weights, value])], {
      perm: [0, 2, 1, 3],
    });
    return this.op("Reshape", [mixed, this.integers(0, 0, this.width)]);
  }

  /**
   * Attention on new keys and values, after any earlier ones.
   * @param {[string, string, string]} projections queries, keys and values
   * @param {string} bias
   * @param {Memory} [past]
   * @returns {{mixed: string, present: Memory}}
   */
  attendSelf(projections, bias, past) {
    if (this.form.attention === "fused") {
      const [mixed, ...present] = this.#fused(projections, bias, past ?? []);
      return { mixed, present };
    }
    const [query, key, value] = projections;
    const extend = (/** @type {string | undefined} */ old, /** @type {string} */ rows) =>
      old ? this.op("Concat", [old, this.byHead(rows)], { axis: 2 }) : this.byHead(rows);
    /** @type {Memory} */
    const present = [extend(past?.[0], key), extend(past?.[1], value)];
    return { mixed: this.attend(query, present, bias), present };
  }

  /**
   * @param {string[]} projections
   * @param {string} bias
   * @param {string[]} past
   */
  #fused(projections, bias, past) {
    const inputs = [...projections, "", "", bias, ...past];
    return this.ops("ms.MultiHeadAttention", inputs, { num_heads: this.heads }, 1 + past.length);
  }

  /** The bytes of the model's file. */
  encode() {
    const opsetImport = [{ version: 17 }, { domain: MICROSOFT, version: 1 }];
    const graph = { name: "bench", ...this.#parts };
    return ModelProto.encode({ irVersion: 8, opsetImport, graph }).finish();
  }
}
