// Reads Python's answers, whose form tools/site/page/wire.py gives.

export function unpack({ buffer, byteOffset }) {
  const length = new DataView(buffer, byteOffset).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, byteOffset + 4, length));
  const arrays = { Uint8Array, Float32Array };
  const restore = (value) => {
    if (value?.$) return new arrays[value.$[0]](buffer, start + value.$[1], value.$[2]);
    if (typeof value === "object") for (const key in value) value[key] = restore(value[key]);
    return value;
  };
  const start = byteOffset + 4 + length;
  return restore(JSON.parse(text));
}
