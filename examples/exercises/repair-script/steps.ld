SECTIONS {
  .steps : {
    steps_start = .;
    steps_end = .;
    *(.steps.*)
  }
}
/* Adds this to the default script. */
INSERT AFTER .rodata;
