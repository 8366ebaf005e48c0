/* Each entry of the table has a section of its own, whose name says when its turn is. */
__attribute__((used, section(".steps.3"))) static const char *const mount = "mount";
__attribute__((used, section(".steps.2"))) static const char *const disk = "disk";
