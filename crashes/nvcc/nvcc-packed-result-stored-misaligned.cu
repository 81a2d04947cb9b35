// lanesmith: -t ptxas:sm_90:O3 --block 1 --arg i16=1 --arg u8=2 --arg i32=3 --arg i32[2] --arg i32[1]
// A packed struct is returned with a 4-byte st.param at offset 3, which overwrites the members before it.
// verdict: miscompile
// affects: 13.0.88 13.2.51 13.5.79
// right: 3=0x00000001,0x00000002
// wrong: 3=0x00000003,0x00000000
struct __attribute__((packed)) Record {
  short id;
  unsigned char tag;
  int value;
};

__device__ __noinline__ Record make(short id, unsigned char tag, int value) {
  return Record{id, tag, value};
}

extern "C" __global__ void unpack(short id, unsigned char tag, int value, int *out, int *last) {
  Record record = make(id, tag, value);
  out[0] = record.id;
  out[1] = record.tag;
  *last = record.value;
}
