#ifndef OWN_H
#define OWN_H
#pragma once
#define LIMIT 16
struct entry { const char *name; int value; };
extern struct entry entries[];
inline int twice(int n) { return 2 * n; }
extern int twice(int);
#endif
