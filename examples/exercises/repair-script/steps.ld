SECTIONS {
  .steps : {
    steps_start = .;
    steps_end = .;
    *(.steps.*)
  }
}
INSERT AFTER .rodata;         /* adds this to the default script */
