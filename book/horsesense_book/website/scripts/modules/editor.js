// The editor of a live cell.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { indentOf } from "./lines.js";

function hung({ text, from }) {
  const attributes = { style: indentOf(text) };
  return Decoration.line({ class: "hs-hanging", attributes }).range(from);
}

const hanging = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1));
  return Decoration.set(lines.map(hung));
});

// Tab is left unbound, so that it moves on to the buttons. Colours come from the site's styles.
export function edit({ parent, doc, selection, label, changed }) {
  let typing = true; // and not being set by the page
  const view = new EditorView({
    parent,
    doc,
    selection,
    extensions: [
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      EditorView.lineWrapping,
      hanging,
      syntaxHighlighting(classHighlighter),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (docChanged && typing) changed();
      }),
    ],
  });
  return {
    get: () => view.state.doc.toString(),
    set(insert) {
      typing = false;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
      typing = true;
    },
    focus: () => view.focus(),
  };
}
