PROVIDE(spare = 1);
ASSERT(SIZEOF(.data) == 8, "the array has grown")
