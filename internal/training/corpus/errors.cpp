// The errors that half-typed code has.
struct Box { Box(int); private: int secret; };
template <class T> T twice(T x) { return x + x; }
int pick(int, long);
int pick(long, int);
int main() {
    Box box, other(1);
    int unused = "text";
    cout << other.secret << other.missing();
    twice(other)
    return pick(1, 1) + std::nothing;
