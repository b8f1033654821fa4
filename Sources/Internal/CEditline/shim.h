// Typed wrappers for what Swift cannot call: libedit's variadic functions, and wcwidth.
#pragma once

#include <histedit.h>
#include <wchar.h>

// glibc declares this only for X/Open programs.
int wcwidth(wchar_t);

static inline int shim_width(wchar_t character) { return wcwidth(character); }

static inline void shim_set_owner(EditLine *editor, void *owner) {
    el_set(editor, EL_CLIENTDATA, owner);
}

static inline void *shim_owner(EditLine *editor) {
    void *owner = NULL;
    el_get(editor, EL_CLIENTDATA, &owner);
    return owner;
}

static inline void shim_set_prompt(EditLine *editor, char marker, char *(*prompt)(EditLine *)) {
    el_set(editor, EL_PROMPT_ESC, prompt, marker);
}

// The reader's type is el_rfunc_t, which Apple's histedit.h does not declare.
static inline void shim_set_reader(EditLine *editor, int (*reader)(EditLine *, wchar_t *)) {
    el_wset(editor, EL_GETCFN, reader);
}

static inline void shim_set_completer(EditLine *editor,
                                      unsigned char (*complete)(EditLine *, wint_t)) {
    el_wset(editor, EL_ADDFN, L"complete", L"Complete the word before the cursor", complete);
}

// Runs one line in the language of an editrc file.
static inline void shim_configure(EditLine *editor, const char *line) {
    Tokenizer *tokenizer = tok_init(NULL);
    const char **words;
    int count;
    if (tok_str(tokenizer, line, &count, &words) == 0 && count > 0) el_parse(editor, count, words);
    tok_end(tokenizer);
}

static inline void shim_refresh(EditLine *editor) { el_set(editor, EL_REFRESH); }

static inline History *shim_make_history(int size) {
    History *entries = history_init();
    HistEvent event;
    history(entries, &event, H_SETSIZE, size);
    history(entries, &event, H_SETUNIQUE, 1);
    return entries;
}

static inline void shim_attach_history(EditLine *editor, History *entries) {
    el_set(editor, EL_HIST, history, entries);
}

static inline void shim_remember(History *entries, const char *line) {
    HistEvent event;
    history(entries, &event, H_ENTER, line);
}
