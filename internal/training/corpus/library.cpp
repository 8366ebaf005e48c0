// A student's program with the standard library.
#include <algorithm>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

struct Student {
    string name;
    double mark;
};

ostream &operator<<(ostream &out, const Student &s) { return out << setw(8) << s.name << ' ' << s.mark; }

int main() {
    vector<Student> all{{"a", 1.5}};
    map<string, int> counts;
    unordered_map<int, long> seen;
    string word;
    while (cin >> word) {
        all.push_back({word + "!", 2.0 * word.size()});
        seen[++counts[word]]++;
    }
    auto best = make_unique<Student>(*max_element(all.begin(), all.end(), [](auto &a, auto &b) { return a.mark < b.mark; }));
    for (const auto &[name, count] : counts)
        cout << name << ": " << to_string(count) << *best << endl;
    if (all.empty())
        throw runtime_error("nobody");
}
