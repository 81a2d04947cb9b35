#include "campaign/triage/filing.h"

#include "campaign/context/confirm.h"
#include "campaign/context/divergence.h"
#include "campaign/store/known_entry.h"
#include "campaign/triage/derive.h"
#include "campaign/triage/similarity.h"
#include "core/base/file.h"
#include "oracle/reach/classify.h"
#include "oracle/versions/survey.h"
#include "reducer/localize/bisect/culprit.h"
#include "runners/compilers/installed.h"

#define FILING_LOCK ".triage-lock"

typedef struct Filing {
    Causes *causes;
    const Reduction *reduction;
    BugSignature signature;
    Cause *of_back_end; /* the known cause that the last stage's input shows, or NULL */
    VersionResults versions;
    Finding finding; /* in case the cause has none */
    Judgement confirmed;
} Filing;

static bool survey_versions(Filing *filing, const Judgement *judgement, Error *err) {
    if (!versions_survey(filing->causes->judge, filing->causes->arena, &filing->reduction->kernel,
                         judgement, &filing->versions, err))
        return false;
    signature_set_versions(&filing->signature, &filing->versions);
    return true;
}

static bool has_newer_version(const Judge *judge) {
    LIST_EACH(compiler, compilers_installed(target_compiler_kind(judge_target(judge)))) {
        if (version_compare(compiler->version, judge_compiler_version(judge)) > 0)
            return true;
    }
    return false;
}

/* The dear part, which needs no lock. */
static bool prepare_finding(Filing *filing, Hit first, Error *err) {
    const Causes *causes = filing->causes;
    const WorkerContext *ctx = causes->ctx;
    const Reduction *reduction = filing->reduction;
    Finding *finding = &filing->finding;
    Culprit culprit;
    if (!culprit_find(causes->judge, causes->arena, &reduction->kernel, &reduction->judgement,
                      &culprit, err))
        return false;
    *finding = (Finding){.seed = first.seed,
                         .kernel = &reduction->kernel,
                         .judge = causes->judge,
                         .judgement = &reduction->judgement,
                         .confirmation.reruns = {1, 1},
                         .generated = first.text,
                         .cause = filing->signature.title,
                         .title = filing->signature.title,
                         .instruction = filing->signature.instruction,
                         .culprit = culprit.stage ? culprit_name(causes->arena, &culprit) : NULL};
    filing->confirmed = reduction->judgement;
    if (ctx->job.gpu != NO_INDEX || ctx->options->repeat) {
        if (!confirm_alone(ctx, causes->judge, causes->arena, finding->kernel, &filing->confirmed,
                           &finding->confirmation, err))
            return false;
        if (verdict_blames_compiler(filing->confirmed.verdict))
            finding->judgement = &filing->confirmed;
    }
    if (!filing->versions.count && !survey_versions(filing, finding->judgement, err))
        return false;
    finding->versions = filing->versions;
    return compiler_watch_check(&context_judges(ctx)->watch, err);
}

static CauseMatch find_cause(const Filing *filing) {
    return filing->of_back_end ? (CauseMatch){filing->of_back_end}
                               : causes_match(filing->causes, &filing->signature);
}

/* Its id is the same in other campaigns, so that `merge` keeps one finding. But a cause that has
 * that id here has just turned the kernel down. */
static Cause *add_new_cause(const Filing *filing, const char *pending_id) {
    Causes *causes = filing->causes;
    Verdict verdict = filing->reduction->judgement.verdict;
    const char *identity =
        arena_printf(causes->arena, "%s%s", signature_identity(causes->arena, &filing->signature),
                     filing->signature.is_unconfirmed ? ", unconfirmed" : "");
    const char *id =
        context_finding_id(causes->ctx, causes->arena, causes->judge, verdict, identity);
    if (causes_find(causes, id))
        id = context_finding_id(causes->ctx, causes->arena, causes->judge, verdict, pending_id);
    return causes_add(causes, id);
}

static bool save_finding(Filing *filing, Cause *cause, Error *err) {
    const Causes *causes = filing->causes;
    KnownEntry entry = {0};
    if (cause->known && !known_entry_read(causes->arena, cause->known_path, &entry, err))
        return false;
    filing->finding.id = cause->id;
    filing->finding.known = cause->known;
    filing->finding.disputed = entry.disputed;
    filing->finding.reach = reach_classify(causes->arena, judge_target(causes->judge),
                                           filing->finding.kernel, entry.has_source);
    cause->is_saved = record_finding(causes->ctx, causes->arena, &filing->finding, err);
    return cause->is_saved;
}

static bool file_under_lock(Filing *filing, PendingFinding *pending, Error *err) {
    Causes *causes = filing->causes;
    int lock;
    if (!file_lock(path_join(causes->arena, causes->ctx->options->folder, FILING_LOCK), 0, &lock,
                   err))
        return false;
    bool ok = causes_refresh(causes, err);
    if (ok) {
        CauseMatch match = find_cause(filing);
        pending->cause = match.same ? match.same : add_new_cause(filing, pending->id);
        if (match.similar)
            filing->finding.resembles =
                match.similar->known ? match.similar->known : match.similar->id;
        ok = (pending->cause->is_saved || save_finding(filing, pending->cause, err)) &&
             cause_save_form(causes, pending->cause, &filing->signature, filing->reduction->text,
                             err);
    }
    file_unlock(lock);
    return ok;
}

/* Only a newer version can tell a kernel from a cause that it otherwise matches. */
bool file_reduction(Causes *causes, BackEndCauses *back_end, PendingFinding *pending,
                    const Reduction *reduction, BugSignature signature, Error *err) {
    Filing filing = {causes, reduction,
                     signature_fit(causes, signature, &pending->indexed.match_index)};
    if (reduction->is_confirmed &&
        !back_end_match_reduced(back_end, causes, &reduction->kernel, &reduction->judgement,
                                &filing.of_back_end, err))
        return false;
    if (has_newer_version(causes->judge) && !survey_versions(&filing, &reduction->judgement, err))
        return false;
    pending->cause = find_cause(&filing).same;
    if (pending->cause && pending->cause->is_saved)
        return cause_save_form(causes, pending->cause, &filing.signature, reduction->text, err);
    return prepare_finding(&filing, pending_as_hit(pending), err) &&
           file_under_lock(&filing, pending, err);
}
