// The constructs of C++, with no header, so that it is quick to compile with many options.
#include "language.c"

namespace shapes {
inline int made = 0;
enum class Kind : char { round, square };

class Shape {
public:
    explicit Shape(const char *name) : name_(name) { ++made; }
    Shape(const Shape &) = delete;
    virtual ~Shape() { --made; }
    virtual double area() const = 0;
    const char *name() const noexcept { return name_; }
    static int count;
protected:
    const char *name_;
};
int Shape::count = 0;

struct Named { virtual void print() { puts("named"); } int id = 0; };

struct Square final : Shape, virtual Named {
    Square(double side = 1) : Shape("square"), side(side) {}
    double area() const override;
    friend bool operator<(const Square &a, const Square &b) { return a.side < b.side; }
    double side;
};
double Square::area() const { return side * side; }
}

template <typename T, int N = 4> struct Stack {
    T items[N];
    int size = 0;
    void push(const T &item) { if (size == N) throw size; items[size++] = item; }
    T &operator[](int i) { return items[i]; }
    T *begin() { return items; }
    T *end() { return items + size; }
    static T spare;
};
template <typename T, int N> T Stack<T, N>::spare;
template struct Stack<long>;
template <class T> constexpr T square(T x) { return x * x; }
template <> constexpr bool square(bool x) { return x; }
template <class... T> auto add(T... x) { return (x + ...); }

namespace { struct Guard { Guard() { puts("in"); } ~Guard() { puts("out"); } } guard; }
int overloaded(int x) { return x; }
int overloaded(double x, char = 'a') { return static_cast<int>(x); }
shapes::Square &only() { static shapes::Square s(2); return s; }

int use(int n, int &out) {
    using namespace shapes;
    Shape *shape = new Square(n);
    Stack<int> stack;
    int *many = new int[n]();
    auto scaled = [&, n](int x) { return x * n + out; };
    try {
        Guard inner;
        for (int i = 0; i < n; i++)
            stack.push(scaled(i) + square(3) + add(1, 2L));
    } catch (int size) {
        out = size;
    } catch (...) {
        throw;
    }
    for (auto &item : stack)
        out += item + overloaded(shape->area());
    if (auto *s = dynamic_cast<Square *>(shape); s != nullptr && *s < only())
        s->print();
    delete shape;
    delete[] many;
    return stack[0];
}
