// Little enough of the standard library to be optimised quickly.
#include <cstdio>
#include <string>
#include <vector>

std::string label = "numbers";

int main(int argc, char **argv) {
    std::vector<int> numbers(argc, 1);
    for (int i = 0; i < 10; i++)
        numbers.push_back(i * argc);
    std::string text = label + argv[0];
    std::printf("%s %zu\n", text.c_str(), numbers.size());
}
