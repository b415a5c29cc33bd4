// A module of ordinary code. A -D flag adds one construct on which llc fails to
// transform(); see tests/support/ReduceCases.cpp.
typedef unsigned long word;
typedef unsigned char byte;

struct node { struct node *left, *right; word key; int height; };
struct statistics { word low, high, sum; int count; word histogram[16]; };

extern void report(const char *message, word value);
extern void fill(void *first, void *second);
extern struct node *allocate_node(void);

static inline word transform(word value, int count) {
#if defined(INTRINSIC)
  extern TYPE intrinsic(PARAMETERS) __asm__(INTRINSIC);
  return intrinsic(ARGUMENTS);
#elif defined(ALIGNED_ALLOCA)
  _Alignas(16) word total;
  fill(&total, __builtin_alloca(count));
  return total + value;
#elif defined(MANY_OUTPUTS)
  word a, b, c, d, e, f, g, h, i;
  __asm__ volatile("" : "=l"(a), "=l"(b), "=l"(c), "=l"(d), "=l"(e), "=l"(f),
                        "=l"(g), "=l"(h), "=l"(i));
  return value + a + i;
#elif defined(MANY_CLOBBERS)
  __asm__ volatile("nop" ::: "x9", "x10", "x11", "x12", "x13", "x14", "x15",
      "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "lr",
      "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18",
      "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28",
      "v29", "v30", "v31");
  return value;
#else
  // Replaced by machine instructions after the module is compiled to MIR.
  __asm__ volatile("// PLACEHOLDER");
  return value;
#endif
}

word compute_checksum(const byte *data, int size) {
  word checksum = ~0UL;
  for (int i = 0; i < size; i++) {
    checksum ^= data[i];
    for (int bit = 0; bit < 8; bit++)
      checksum = (checksum >> 1) ^ (checksum & 1 ? 0xedb88320 : 0);
  }
  return ~checksum;
}

static void sift_down(word *heap, int root, int size) {
  for (int child; (child = 2 * root + 1) < size; root = child) {
    if (child + 1 < size && heap[child] < heap[child + 1])
      child++;
    if (heap[root] >= heap[child])
      return;
    word saved = heap[root];
    heap[root] = heap[child];
    heap[child] = saved;
  }
}

void sort_values(word *values, int size) {
  for (int i = size / 2; i-- > 0;)
    sift_down(values, i, size);
  while (size-- > 1) {
    word largest = values[0];
    values[0] = values[size];
    values[size] = largest;
    sift_down(values, 0, size);
  }
}

static int get_height(struct node *tree) { return tree ? tree->height : 0; }

static struct node *update_height(struct node *tree) {
  int left = get_height(tree->left), right = get_height(tree->right);
  tree->height = 1 + (left > right ? left : right);
  return tree;
}

static struct node *rotate_left(struct node *tree) {
  struct node *root = tree->right;
  tree->right = root->left;
  root->left = update_height(tree);
  return update_height(root);
}

static struct node *rotate_right(struct node *tree) {
  struct node *root = tree->left;
  tree->left = root->right;
  root->right = update_height(tree);
  return update_height(root);
}

struct node *insert_key(struct node *tree, word key) {
  if (!tree) {
    tree = allocate_node();
    tree->key = key;
    return update_height(tree);
  }
  if (key < tree->key)
    tree->left = insert_key(tree->left, key);
  else
    tree->right = insert_key(tree->right, key);
  int balance = get_height(tree->left) - get_height(tree->right);
  if (balance > 1) {
    if (key >= tree->left->key)
      tree->left = rotate_left(tree->left);
    return rotate_right(tree);
  }
  if (balance < -1) {
    if (key < tree->right->key)
      tree->right = rotate_right(tree->right);
    return rotate_left(tree);
  }
  return update_height(tree);
}

#ifdef MANY_CLOBBERS
__attribute__((preserve_all))
#endif
word update_statistics(struct statistics *result, const word *values, int count,
                       int mode) {
  word hash = 0x12345679;
  for (int i = 0; i < count; i++) {
    word value = mode > 3 ? values[i] ^ 0x9e3779b9 : values[i] + 0xff1234;
    if (value < result->low)
      result->low = value;
    if (value > result->high)
      result->high = value;
    hash = (hash << 5) + transform(value ^ hash, count);
    result->histogram[hash & 15]++;
    if ((i & 63) == 0)
      report("range", result->high - result->low);
    result->sum += value;
  }
  result->count += count;
  return hash + compute_checksum((const byte *)result, sizeof(*result));
}

long evaluate(const byte *code, long *stack) {
  for (int top = 0;;)
    switch (*code++) {
    case 0: return stack[top];
    case 1: stack[++top] = (signed char)*code++; break;
    case 2: top--; stack[top] += stack[top + 1]; break;
    case 3: top--; stack[top] -= stack[top + 1]; break;
    case 4: top--; stack[top] *= stack[top + 1]; break;
    case 5: top--; stack[top] <<= stack[top + 1] & 31; break;
    case 6: top--; stack[top] = stack[top] < stack[top + 1]; break;
    case 7: code += stack[top--] ? (signed char)*code : 1; break;
    case 8: stack[top + 1] = stack[top]; top++; break;
    default: report("invalid opcode", code[-1]);
    }
}

int compute_edit_distance(const char *first, const char *second, int *row,
                          int size) {
  for (int j = 0; j <= size; j++)
    row[j] = j;
  for (int i = 1; first[i - 1]; i++) {
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= size; j++) {
      int cost = diagonal + (first[i - 1] != second[j - 1]);
      diagonal = row[j];
      if (row[j] + 1 < cost)
        cost = row[j] + 1;
      row[j] = row[j - 1] + 1 < cost ? row[j - 1] + 1 : cost;
    }
  }
  return row[size];
}

int encode_base64(const byte *data, int size, char *text) {
  static const char digits[] =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  int length = 0;
  for (int i = 0; i < size; i += 3) {
    word group = data[i] << 16 | (i + 1 < size ? data[i + 1] << 8 : 0) |
                 (i + 2 < size ? data[i + 2] : 0);
    for (int j = 0; j < 4; j++)
      text[length++] = i + j <= size ? digits[group >> (18 - 6 * j) & 63] : '=';
  }
  return length;
}

void multiply_matrices(int result[3][3], int left[3][3], int right[3][3]) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      result[i][j] = left[i][0] * right[0][j] + left[i][1] * right[1][j] +
                     left[i][2] * right[2][j];
}
