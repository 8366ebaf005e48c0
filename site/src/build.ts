/** Some of the site's files. Addresses are relative to the page. */
export interface Files {
  /** The files that are named by their contents, under their plain names. */
  hashed: Record<string, string>;
  /** The size of each file that the page may ask for. */
  sizes: Record<string, number>;
  /** The parts, in order, of each file that is too large to be hosted whole. */
  parts: Record<string, string[]>;
}

/** What internal/sitebuild says of this build. */
export interface Build extends Files {
  id: string;
  /** Whether the site has the static pages, under learn/. */
  pages: boolean;
}

/** It lacks the files of the course and of the pack, which hosted.ts adds. */
export const build: Build = JSON.parse((document.getElementById("build") as HTMLElement).textContent ?? "");
