#include "editor/panels/dialogs.h"

#include <stdio.h>

#define WIDTH 440.0F
#define MARGIN 20.0F

typedef enum Answer { NO_ANSWER, YES, NO, CANCEL } Answer;

static const struct Form {
    const char *title, *yes, *no; /* `no` may be NULL. */
    bool is_yes_a_loss;           /* So Enter does not give it. */
} forms[] = {
    [ORR_ASK_CLOSE] = {"Save your edits?", "Save", "Discard", false},
    [ORR_ASK_OVERWRITE] = {"Overwrite the file?", "Overwrite", NULL, true},
    [ORR_ASK_TEMPLATE_NAME] = {"Make a template", "Make", NULL, false},
};

/* `file` may be empty. */
static void ask(OrrDialogs *dialogs, OrrDialogKind question, const char *file, const char *words) {
    dialogs->question = question;
    dialogs->is_new = true;
    orr_text_clear(&dialogs->message);
    orr_text_printf(&dialogs->message, "%s%s", file, words);
}

void orr_dialogs_ask_about_closing(OrrDialogs *dialogs) {
    ask(dialogs, ORR_ASK_CLOSE, "", "The scene has edits that are not saved.");
}

/* False if no question is left. */
static bool ask_before_saving(OrrDialogs *dialogs, const OrrEngine *engine) {
    OrrEditStatus status = orr_edits_status(engine);
    if (status.changed_on_disk && !dialogs->may_overwrite)
        ask(dialogs, ORR_ASK_OVERWRITE, status.changed_on_disk,
            " has changed on disk since you began to edit it. Where the changes clash, yours win.");
    return dialogs->question;
}

static void go_on_saving(OrrDialogs *dialogs, OrrPanelContext *context) {
    OrrError err;
    if (ask_before_saving(dialogs, context->engine))
        return;
    if (orr_edits_save(context->engine, dialogs->may_overwrite, &err))
        context->editor->playback->may_close |= dialogs->leaves_after_save;
    else if (!ask_before_saving(dialogs, context->engine)) /* Trying may have found a change. */
        orr_editor_show_error(context->editor, &err);
}

static void start_saving(OrrDialogs *dialogs, OrrPanelContext *context, bool leaves_after) {
    dialogs->leaves_after_save = leaves_after;
    dialogs->may_overwrite = false;
    go_on_saving(dialogs, context);
}

static void take_answer(OrrDialogs *dialogs, OrrPanelContext *context, Answer answer) {
    OrrDialogKind question = dialogs->question;
    dialogs->question = ORR_ASK_NOTHING;
    if (answer == CANCEL)
        return;
    if (answer == NO) {
        orr_edits_abandon(context->engine);
        context->editor->playback->may_close = true;
    } else if (question == ORR_ASK_CLOSE) {
        start_saving(dialogs, context, true);
    } else if (question == ORR_ASK_TEMPLATE_NAME) {
        orr_panel_ask(context, ORR_DO_MAKE_TEMPLATE, dialogs->name);
    } else {
        dialogs->may_overwrite = true;
        go_on_saving(dialogs, context);
    }
}

static Answer run_buttons(OrrWidgets *widgets, OrrUiId id, OrrRect strip, const struct Form *form) {
    const char *labels[] = {[YES] = form->yes, [NO] = form->no, [CANCEL] = "Cancel"};
    static const Answer from_right[] = {YES, CANCEL, NO};
    Answer given = NO_ANSWER;
    for (size_t i = 0; i < ORR_COUNT(from_right) && labels[from_right[i]]; i++) {
        Answer answer = from_right[i];
        bool is_default = answer == YES && !form->is_yes_a_loss;
        OrrButtonDesc desc = {.label = labels[answer],
                              .look = is_default ? ORR_LOOK_PRIMARY : ORR_LOOK_RAISED};
        OrrRect rect = (answer == NO ? orr_cut_left : orr_cut_right)(&strip, 96);
        orr_cut_right(&strip, 8);
        if (orr_widgets_button(widgets, orr_ui_nth_id(id, answer), rect, &desc) ||
            (is_default && orr_widgets_take_key(widgets, ORR_KEY_ENTER, false)))
            given = answer;
    }
    return orr_widgets_take_key(widgets, ORR_KEY_ESCAPE, false) ? CANCEL : given;
}

static Answer run_form(OrrDialogs *dialogs, OrrWidgets *widgets, OrrRect window) {
    const struct Form *form = &forms[dialogs->question];
    OrrUi *ui = widgets->ui;
    OrrUiId id = orr_ui_id(0, "dialog");
    bool has_name = dialogs->question == ORR_ASK_TEMPLATE_NAME, is_new = dialogs->is_new;
    const char *message = dialogs->message.data;
    float room = WIDTH - 2 * MARGIN;
    float text = orr_ui_paragraph(ui, (OrrPoint){0}, room, ORR_FONT_PLAIN, 0, message).y;
    float height = text + (has_name ? 160.0F : 120.0F);
    OrrRect rect = {(window.width - WIDTH) / 2, (window.height - height) / 2, WIDTH, height};
    if (!orr_ui_is_popup_open(ui, id))
        orr_ui_open_popup(ui, id);
    if (!orr_ui_begin_popup(ui, id, &rect, true))
        return NO_ANSWER;
    dialogs->is_new = false;
    orr_ui_fill(ui, window, 0, 0x06070AA0);
    orr_widgets_draw_card(widgets, rect);
    rect = orr_inset(rect, MARGIN, MARGIN);
    orr_ui_text(ui, orr_cut_top(&rect, 18), ORR_FONT_BOLD, 0, ORR_TINT_BRIGHT, form->title);
    orr_ui_paragraph(ui, (OrrPoint){rect.x, rect.y + 10}, room, ORR_FONT_PLAIN, ORR_TINT_TEXT,
                     message);
    Answer answer = run_buttons(widgets, id, orr_cut_bottom(&rect, 30), form);
    orr_cut_bottom(&rect, 20);
    if (has_name)
        orr_widgets_entry(widgets, id, orr_cut_bottom(&rect, 28), ORR_ICON_TEMPLATE, "Name",
                          ORR_FONT_PLAIN, is_new ? ORR_FOCUS_SELECT_ALL : ORR_FOCUS_LEAVE,
                          dialogs->name);
    orr_ui_end_popup(ui, answer != NO_ANSWER);
    return answer;
}

void orr_dialogs_run(OrrDialogs *dialogs, OrrPanelContext *context, OrrRect window) {
    if (context->wants_save)
        start_saving(dialogs, context, false);
    const OrrInspectorModel *inspected =
        context->wants_template ? orr_edits_inspected(context->engine, context->subject) : NULL;
    if (inspected) {
        snprintf(dialogs->name, sizeof dialogs->name, "%s", inspected->name);
        ask(dialogs, ORR_ASK_TEMPLATE_NAME, "",
            "The selection and all inside it become a new file in the scene's folder, at once.");
    }
    context->wants_save = context->wants_template = false;
    Answer answer = dialogs->question ? run_form(dialogs, &context->widgets, window) : NO_ANSWER;
    if (answer)
        take_answer(dialogs, context, answer);
}
