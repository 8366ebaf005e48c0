__attribute__((used, section(".steps.1"))) static const char *const tick = "clock";
