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

static inline void shim_use_emacs_keys(EditLine *editor) { el_set(editor, EL_EDITOR, "emacs"); }

static inline void shim_set_completer(EditLine *editor,
                                      unsigned char (*complete)(EditLine *, wint_t)) {
    el_wset(editor, EL_ADDFN, L"complete", L"Complete the word before the cursor", complete);
}

static inline void shim_bind(EditLine *editor, const char *key, const char *function) {
    el_set(editor, EL_BIND, key, function, NULL);
}

static inline void shim_set_mode(EditLine *editor, const char *set, const char *flag) {
    el_set(editor, EL_SETTY, set, flag, NULL);
}

static inline void shim_set_editing(EditLine *editor, int isEditing) {
    el_set(editor, EL_PREP_TERM, isEditing);
}

static inline void shim_refresh(EditLine *editor) { el_set(editor, EL_REFRESH); }

static inline History *shim_attach_history(EditLine *editor, int size) {
    History *entries = history_init();
    HistEvent event;
    history(entries, &event, H_SETSIZE, size);
    history(entries, &event, H_SETUNIQUE, 1);
    el_set(editor, EL_HIST, history, entries);
    return entries;
}

static inline void shim_remember(History *entries, const char *line) {
    HistEvent event;
    history(entries, &event, H_ENTER, line);
}
