/** What a reader can do and see in the box with numbered lines. */
export function editorOf(page, label) {
  const lines = page.locator(".cm-line");
  return {
    /** Puts `text` in place of all that is there. */
    async type(text) {
      await page.getByRole("textbox", { name: label }).press("ControlOrMeta+a");
      for (const [i, line] of text.split("\n").entries()) {
        if (i) await page.keyboard.press("Enter");
        // In Firefox only a real key replaces a selection.
        await page.keyboard.type(line[0]);
        await page.keyboard.insertText(line.slice(1));
      }
    },
    text: async () => (await lines.allTextContents()).join("\n"),
    marks: () => lines.evaluateAll((all) => all.map((line) => line.getAttribute("data-status"))),
    upload: (button, name, buffer) => page.getByLabel(button).setInputFiles({ name, mimeType: "text/plain", buffer }),
  };
}
