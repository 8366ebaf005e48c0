// Colours a linker script. It only tells words apart: the linker alone says whether a script is right.
import type { StreamParser, StringStream } from "@codemirror/language";

/** Commands, functions and attributes are keywords in capitals only. */
const KEYWORDS: ReadonlySet<string> = new Set(
  `ABSOLUTE ADDR AFTER ALIGN ALIGNOF ALIGN_WITH_INPUT ASSERT AS_NEEDED AT BEFORE BLOCK BYTE COMMON COMMONPAGESIZE
  CONSTANT CONSTRUCTORS COPY CREATE_OBJECT_SYMBOLS DATA_SEGMENT_ALIGN DATA_SEGMENT_END DATA_SEGMENT_RELRO_END DEFINED
  DSECT ENTRY EXCLUDE_FILE EXTERN FILEHDR FILL FLAGS FORCE_COMMON_ALLOCATION FORCE_GROUP_ALLOCATION GROUP HIDDEN INCLUDE
  INFO INHIBIT_COMMON_ALLOCATION INPUT INPUT_SECTION_FLAGS INSERT KEEP LD_FEATURE LENGTH LOADADDR LOG2CEIL LONG MAX
  MAXPAGESIZE MEMORY MIN NEXT NOCROSSREFS NOCROSSREFS_TO NOLOAD ONLY_IF_RO ONLY_IF_RW ORIGIN OUTPUT OUTPUT_ARCH
  OUTPUT_FORMAT OVERLAY PHDRS PROVIDE PROVIDE_HIDDEN QUAD READONLY REGION_ALIAS SEARCH_DIR SECTIONS SEGMENT_START SHORT
  SIZEOF SIZEOF_HEADERS SORT SORT_BY_ALIGNMENT SORT_BY_INIT_PRIORITY SORT_BY_NAME SORT_NONE SQUAD STARTUP SUBALIGN
  TARGET TYPE VERSION`.split(/\s+/),
);

interface State {
  inComment: boolean;
}

function token(stream: StringStream, state: State): string | null {
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^#\s*(include|define|undef|if|ifn?def|elif|else|endif)\b/)) return "meta";
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^"[^"]*"?/)) return "string";
  if (stream.match("/DISCARD/")) return "keyword";
  // In a pattern such as obj/*.o, the slash and the star open no comment.
  if (stream.match(/^[\w.$-]+\/\*[\w.]/)) return null;
  if (!stream.match(/^[\w.$]+/)) {
    stream.next();
    return null;
  }
  const word = stream.current();
  if (KEYWORDS.has(word) || word.startsWith("PT_")) return "keyword";
  if (/^(0x[\da-f]+|\d+)[km]?$/i.test(word)) return "number";
  return word.startsWith(".") ? "labelName" : null;
}

export const linkerScript: StreamParser<State> = {
  name: "ld",
  startState: (): State => ({ inComment: false }),
  token,
  languageData: { commentTokens: { block: { open: "/*", close: "*/" } } },
};
