// Input of OriginCorpusTest.
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long i64;
typedef __SIZE_TYPE__ size_t;

struct node { struct node *next, *prev; int key; short weight; u8 flags; };
struct tree { struct tree *left, *right; int key, height; };
struct ring { u8 *data; u32 head, tail, mask; };
struct rect { int left, top, right, bottom; };
struct packet { u32 words[12]; };
struct vector { int *items; size_t size, capacity; };

extern void *allocate(size_t);
extern void release(void *);
extern void report_error(const char *, int);
extern int read_byte(void);
extern void write_byte(int);
extern void fill_buffer(void *, size_t);
extern u32 mix_word(u32);
extern int combine_ten(int, int, int, int, int, int, int, int, int, int);
int counters[64];
volatile u32 status_register;

size_t count_chars(const char *s, char c) { size_t n = 0; for (; *s; s++) n += *s == c; return n; }
int compare_strings(const u8 *a, const u8 *b) { while (*a && *a == *b) a++, b++; return *a - *b; }
void reverse_bytes(u8 *p, size_t n) { for (u8 *q = p + n - 1; p < q; p++, q--) { u8 t = *p; *p = *q; *q = t; } }
void convert_to_upper(char *s) { for (; *s; s++) if (*s >= 'a' && *s <= 'z') *s -= 32; }
int parse_int(const char *s) {
  int sign = 1, v = 0;
  while (*s == ' ' || *s == '\t') s++;
  if (*s == '-') sign = -1, s++;
  while (*s >= '0' && *s <= '9') v = v * 10 + *s++ - '0';
  return sign * v;
}
void print_decimal(u32 v) { char d[12]; int n = 0; do d[n++] = '0' + v % 10; while (v /= 10); while (n) write_byte(d[--n]); }
void print_hex(u64 v) { for (int i = 60; i >= 0; i -= 4) write_byte("0123456789abcdef"[v >> i & 15]); }
u32 hash_fnv(const u8 *p, size_t n) { u32 h = 2166136261u; while (n--) h = (h ^ *p++) * 16777619u; return h; }
u64 hash_split(u64 x) { x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ull; x = (x ^ x >> 27) * 0x94d049bb133111ebull; return x ^ x >> 31; }
u32 update_crc(u32 crc, u8 b) { crc ^= b; for (int i = 0; i < 3; i++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0); return crc; }
u32 compute_adler(const u8 *p, int n) { u32 a = 1, b = 0; for (int i = 0; i < n; i++) { a = (a + p[i]) % 65521; b = (b + a) % 65521; } return b << 16 | a; }
u32 compute_gcd(u32 a, u32 b) { while (b) { u32 t = a % b; a = b; b = t; } return a; }
u64 compute_power(u64 b, u32 e, u64 m) { u64 r = 1; for (; e; e >>= 1, b = b * b % m) if (e & 1) r = r * b % m; return r; }
u32 compute_root(u32 n) { u32 r = 0; for (u32 bit = 1u << 30; bit; bit >>= 2) if (n >= r + bit) n -= r + bit, r = (r >> 1) + bit; else r >>= 1; return r; }
int count_collatz(u64 n) { int steps = 0; while (n != 1) n = n & 1 ? 3 * n + 1 : n / 2, steps++; return steps; }
int clamp_value(int v, int low, int high) { return v < low ? low : v > high ? high : v; }
short add_saturated(short a, short b) { int s = a + b; return s > 32767 ? 32767 : s < -32768 ? -32768 : s; }
int multiply_checked(int a, int b, int *out) { if (__builtin_smul_overflow(a, b, out)) { report_error("overflow", a); return 0; } return 1; }
u32 load_big_endian(const u8 *p) { return (u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }
u8 *write_varint(u8 *p, u64 v) { for (; v >= 128; v >>= 7) *p++ = v | 128; *p++ = v; return p; }
int decode_utf8(const u8 *p, u32 *out) {
  if (p[0] < 0x80) { *out = p[0]; return 1; }
  if (p[0] < 0xe0) { *out = (p[0] & 31) << 6 | (p[1] & 63); return 2; }
  if (p[0] < 0xf0) { *out = (p[0] & 15) << 12 | (p[1] & 63) << 6 | (p[2] & 63); return 3; }
  return -1;
}
int search_sorted(const int *a, int n, int key) {
  for (int low = 0, high = n - 1; low <= high;) {
    int mid = low + (high - low) / 2;
    if (a[mid] == key) return mid;
    if (a[mid] < key) low = mid + 1; else high = mid - 1;
  }
  return -1;
}
void sort_by_insertion(int *a, int n) { for (int i = 1; i < n; i++) { int v = a[i], j = i; for (; j > 0 && a[j - 1] > v; j--) a[j] = a[j - 1]; a[j] = v; } }
void sift_down(int *heap, int n, int i) {
  for (int child; (child = 2 * i + 1) < n; i = child) {
    if (child + 1 < n && heap[child + 1] > heap[child]) child++;
    if (heap[i] >= heap[child]) break;
    int t = heap[i]; heap[i] = heap[child]; heap[child] = t;
  }
}
int partition_array(int *a, int n, int (*less)(int, int)) { int k = 0; for (int i = 0; i < n - 1; i++) if (less(a[i], a[n - 1])) { int t = a[i]; a[i] = a[k]; a[k++] = t; } return k; }
void merge_arrays(int *out, const int *a, const int *a_end, const int *b, const int *b_end) { while (a < a_end && b < b_end) *out++ = *a <= *b ? *a++ : *b++; }
i64 compute_dot(const short *a, const short *b, int n) { i64 s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s; }
void multiply_matrices(int n, int *c, const int *a, const int *b) {
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {
    int s = 0;
    for (int k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
    c[i * n + j] = s;
  }
}
void update_histogram(const u8 *p, int n) { for (int i = 0; i < n; i++) counters[p[i] >> 2]++; }
int find_best_run(const int *a, int n) { int best = 0, run = 0; for (int i = 0; i < n; i++) { run = run + a[i] > 0 ? run + a[i] : 0; if (run > best) best = run; } return best; }
float evaluate_polynomial(const float *c, int n, float x) { float r = 0; while (n--) r = r * x + c[n]; return r; }
double interpolate_linear(double a, double b, int step, int steps) { return step >= steps ? b : a + (b - a) * step / steps; }
struct node *reverse_list(struct node *n) { struct node *r = 0; while (n) { struct node *next = n->next; n->next = r; r = n; n = next; } return r; }
void unlink_node(struct node *n) { if (n->prev) n->prev->next = n->next; if (n->next) n->next->prev = n->prev; n->next = n->prev = 0; n->flags &= ~4; }
void release_list(struct node *n) { while (n) { struct node *next = n->next; release(n); n = next; } }
struct node *create_node(int key, short weight) { struct node *n = allocate(sizeof *n); if (!n) { report_error("no memory", key); return 0; } *n = (struct node){0, 0, key, weight, 1}; return n; }
int compute_height(const struct tree *t) { if (!t) return 0; int l = compute_height(t->left), r = compute_height(t->right); return 1 + (l > r ? l : r); }
struct tree *rotate_right(struct tree *t) { struct tree *l = t->left; t->left = l->right; l->right = t; t->height--; l->height = t->height + 1; return l; }
int push_ring(struct ring *r, u8 b) { if (r->head - r->tail > r->mask) return 0; r->data[r->head++ & r->mask] = b; return 1; }
void push_vector(struct vector *v, int item) {
  if (v->size == v->capacity) {
    int *items = allocate((v->capacity = v->capacity * 2 + 4) * sizeof(int));
    __builtin_memcpy(items, v->items, v->size * sizeof(int));
    release(v->items);
    v->items = items;
  }
  v->items[v->size++] = item;
}
struct rect intersect_rects(struct rect a, struct rect b) { if (b.left > a.left) a.left = b.left; if (b.top > a.top) a.top = b.top; if (b.right < a.right) a.right = b.right; if (b.bottom < a.bottom) a.bottom = b.bottom; return a; }
void copy_packet(struct packet *to, const struct packet *from) { *to = *from; to->words[3] ^= 0x80000001u; }
u32 read_checksum(void) { u32 block[700]; fill_buffer(block, sizeof block); u32 first = block[0] + block[699]; fill_buffer(block + 350, 64); return first ^ block[351]; }
int read_line(char *line, int size) { int n = 0; for (int c; n < size - 1 && (c = read_byte()) >= 0 && c != '\n';) line[n++] = c; line[n] = 0; return n; }
int run_program(const u8 *code, int *stack) {
  for (int top = 0;;) switch (*code++) {
    case 0: return stack[top];
    case 1: stack[++top] = *code++; break;
    case 2: top--; stack[top] += stack[top + 1]; break;
    case 3: top--; stack[top] *= stack[top + 1]; break;
    case 4: write_byte(stack[top--]); break;
    case 5: stack[++top] = read_byte(); break;
    case 6: if (stack[top--]) code -= *code; else code++; break;
    default: report_error("bad opcode", code[-1]); return -1;
  }
}
int classify_char(int c) { switch (c) { case '(': case '[': case '{': return 1; case ')': case ']': case '}': return 2; case 1000: return read_byte(); default: return 0; } }
int forward_arguments(int a, int b, int c) { return combine_ten(a, b, c, a + b, b - c, 70000, a * c, 70000, -1, c) + a; }
int sum_arguments(int a, int b, int c, int d, int e, int f, int g, int h, int i, short j) { return mix_word(a + j) + b * c - d + (e ^ f) + (g | h) + i; }
void wait_for_device(u32 mask) { while (!(status_register & mask)) status_register = 0x40001000; }
u32 mix_state(u32 *s, int rounds) {
  u32 a = s[0], b = s[1], c = s[2], d = s[3], e = s[4], f = s[5], g = s[6], h = s[7], i = s[8], j = s[9], k = s[10], l = s[11];
  while (rounds--) {
    u32 t = mix_word(a + l);
    a ^= b + t; b ^= c << 3; c += d ^ t; d -= e; e ^= f >> 5; f += g; g ^= h + t; h += i; i ^= j; j += k * 9; k ^= l; l += 0x9e3779b9u;
  }
  s[0] = a; s[3] = d; s[7] = h;
  return b ^ c ^ e ^ f ^ g ^ i ^ j ^ k ^ l;
}
int increment_reference(int *count) { return __atomic_add_fetch(count, 1, __ATOMIC_SEQ_CST) == 1 ? read_byte() : 0; }
void set_bit_range(u32 *bits, u32 begin, u32 end) { for (; begin < end; begin++) bits[begin / 32] |= 1u << begin % 32; }
u16 blend_pixels(u16 a, u16 b) { return ((a & 0xf7de) >> 1) + ((b & 0xf7de) >> 1) + (a & b & 0x0821); }
int encode_runs(u8 *out, const u8 *in, int n) { int size = 0; for (int i = 0, j; i < n; i = j) { for (j = i; j < n && j - i < 255 && in[j] == in[i];) j++; out[size++] = j - i; out[size++] = in[i]; } return size; }
struct bucket { u32 key; int value; struct bucket *chain; };
int find_bucket(struct bucket **buckets, u32 key, int missing) { for (struct bucket *b = buckets[key * 2654435761u >> 26]; b; b = b->chain) if (b->key == key) return b->value; return missing; }
int find_majority(const int *a, int n) { int count = 0, value = 0; for (int i = 0; i < n; i++) { if (!count) value = a[i]; count += a[i] == value ? 1 : -1; } return value; }
