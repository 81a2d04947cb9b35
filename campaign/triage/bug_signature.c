#include "campaign/triage/bug_signature.h"

static const char *const link_names[LINK_KIND_COUNT] = {
    [LINK_NODE] = "node",
    [LINK_VALUE] = "value",
    [LINK_CONSTANT] = "constant",
    [LINK_ANY_CONSTANT] = "any constant",
};

static json_t *node_json(const PatternNode *node) {
    json_t *links = json_array();
    for (const PatternLink *link = node->links; link < node->links + node->link_count; link++)
        json_array_append_new(links,
                              json_pack("{s:I, s:s, s:I, s:o}", "source", (json_int_t)link->source,
                                        "is", link_names[link->kind], "target",
                                        (json_int_t)link->target, "bits", json_wide(link->bits)));
    return json_pack("{s:o, s:o}", "operation", json_text(node->operation), "links", links);
}

json_t *signature_pattern_json(const BugSignature *signature) {
    json_t *nodes = signature->has_pattern ? json_array() : json_null();
    for (uint32_t i = 0; i < signature->pattern.node_count; i++)
        json_array_append_new(nodes, node_json(&signature->pattern.nodes[i]));
    return json_pack("{s:o, s:o}", "key", json_text(signature->title), "pattern", nodes);
}

json_t *signature_to_json(const BugSignature *signature) {
    json_t *object = signature_pattern_json(signature);
    json_object_set_new(object, "revision", json_integer(SIGNATURE_REVISION));
    json_object_set_new(object, "title", json_text(signature->title));
    json_object_set_new(object, "verdict", json_string(verdict_name(signature->verdict)));
    json_object_set_new(object, "stage", json_text(signature->stage));
    json_object_set_new(object, "unconfirmed", json_boolean(signature->is_unconfirmed));
    json_object_set_new(object, "disputed", json_boolean(signature->is_disputed));
    json_object_set_new(object, "instruction", json_text(signature->instruction));
    json_object_set_new(object, "newest_affected", json_text(signature->newest_affected));
    json_object_set_new(object, "fixed_in", json_text(signature->fixed_in));
    json_object_set_new(object, "symptoms", symptoms_to_json(&signature->symptoms));
    return object;
}

static bool link_from_json(const json_t *object, uint32_t node_count, PatternLink *link) {
    const char *name = json_string_value(json_object_get(object, "is"));
    while (name && link->kind < LINK_KIND_COUNT && !string_equal(name, link_names[link->kind]))
        link->kind++;
    link->source = (uint32_t)json_member_count(object, "source");
    link->target = (uint32_t)json_member_count(object, "target");
    return name && link->kind < LINK_KIND_COUNT && json_member_wide(object, "bits", &link->bits) &&
           link->target < (link->kind == LINK_NODE ? node_count : PATTERN_MAX_VALUES);
}

bool signature_from_json(Arena *arena, const json_t *object, BugSignature *signature) {
    const json_t *nodes = json_object_get(object, "pattern"), *node, *link;
    const char *verdict = json_member_text(arena, object, "verdict");
    *signature = (BugSignature){
        .title = json_member_text(arena, object, "key"),
        .has_pattern = json_is_array(nodes),
        .is_outdated = json_member_count(object, "revision") != SIGNATURE_REVISION,
        .stage = json_member_text(arena, object, "stage"),
        .is_unconfirmed = json_is_true(json_object_get(object, "unconfirmed")),
        .is_disputed = json_is_true(json_object_get(object, "disputed")),
        .instruction = json_member_text(arena, object, "instruction"),
        .symptoms = symptoms_from_json(arena, json_object_get(object, "symptoms")),
        .newest_affected = json_member_text(arena, object, "newest_affected"),
        .fixed_in = json_member_text(arena, object, "fixed_in"),
    };
    if (!signature->title || (verdict && !verdict_parse(verdict, &signature->verdict)) ||
        json_array_size(nodes) > PATTERN_MAX_NODES)
        return false;
    signature->pattern.node_count = (uint32_t)json_array_size(nodes);
    JSON_EACH(node, nodes) {
        PatternNode *own = &signature->pattern.nodes[node_at];
        own->operation = json_member_text(arena, node, "operation");
        if (!own->operation)
            return false;
        JSON_EACH(link, json_object_get(node, "links")) {
            if (own->link_count == PATTERN_MAX_LINKS ||
                !link_from_json(link, signature->pattern.node_count,
                                &own->links[own->link_count++]))
                return false;
        }
    }
    return true;
}
