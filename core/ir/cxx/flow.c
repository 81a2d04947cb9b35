/* Turns a function's blocks into if, for, while and switch, with goto for what does not nest.
 * A block that only one other leads to is printed where that one jumps. Any other follows its
 * dominator, or the loop that it is an exit of. A phi is a variable that each edge assigns. */
#include <string.h>

#include "core/ir/cxx/printer.h"

typedef struct Placement {
    bool is_header, is_inline;
    IndexList joins; /* these follow it; in reverse postorder, as are... */
    IndexList exits; /* ...these, which follow its loop */
} Placement;

/* The blocks that control reaches without a goto, or NO_INDEX. */
typedef struct Context {
    uint32_t at_end, on_break, on_continue;
} Context;

typedef struct Flow {
    CxxPrinter *printer;
    const Graph *graph;
    Placement *blocks;
} Flow;

static void print_tree(Flow *flow, uint32_t block, Context context);

static void mark_loop(const Flow *flow, uint32_t block, bool *is_inside) {
    if (is_inside[block])
        return;
    is_inside[block] = true;
    LIST_EACH(from, &flow->graph->blocks[block].predecessors) {
        mark_loop(flow, *from, is_inside);
    }
}

/* For each block, the header of the outermost loop that has its dominator but not it. */
static const uint32_t *find_loops(Flow *flow, const uint32_t *in_order, uint32_t count) {
    const Graph *graph = flow->graph;
    uint32_t *left_loops = ARENA_ARRAY(flow->printer->arena, uint32_t, graph->block_count);
    bool *is_inside = ARENA_ARRAY(flow->printer->arena, bool, graph->block_count);
    memset(left_loops, 0xff, graph->block_count * sizeof *left_loops);
    for (uint32_t position = count; position-- > 0;) {
        uint32_t header = in_order[position];
        memset(is_inside, 0, graph->block_count);
        is_inside[header] = true;
        LIST_EACH(from, &graph->blocks[header].predecessors) {
            if (graph_dominates(graph, header, *from)) {
                flow->blocks[header].is_header = true;
                mark_loop(flow, *from, is_inside);
            }
        }
        for (uint32_t i = 0; flow->blocks[header].is_header && i < count; i++)
            if (!is_inside[in_order[i]] && is_inside[graph->blocks[in_order[i]].dominator])
                left_loops[in_order[i]] = header;
    }
    return left_loops;
}

static bool has_one_way_in(const Graph *graph, uint32_t block) {
    LIST_EACH(from, &graph->blocks[block].predecessors) {
        if (*from != graph->blocks[block].dominator && !graph_dominates(graph, block, *from))
            return false;
    }
    return true;
}

static void place_blocks(Flow *flow) {
    const Graph *graph = flow->graph;
    Arena *arena = flow->printer->arena;
    uint32_t *in_order = ARENA_ARRAY(arena, uint32_t, graph->block_count), count = 0;
    for (uint32_t block = 0; block < graph->block_count; block++) {
        if (graph->blocks[block].order != NO_INDEX) {
            in_order[graph->blocks[block].order] = block;
            count++;
        }
    }
    const uint32_t *left_loops = find_loops(flow, in_order, count);
    for (uint32_t i = 1; i < count; i++) {
        uint32_t block = in_order[i];
        if (left_loops[block] != NO_INDEX)
            LIST_PUSH(arena, &flow->blocks[left_loops[block]].exits, block);
        else if (has_one_way_in(graph, block))
            flow->blocks[block].is_inline = true;
        else
            LIST_PUSH(arena, &flow->blocks[graph->blocks[block].dominator].joins, block);
    }
}

static const Block *block_at(const Flow *flow, uint32_t block) {
    return &flow->printer->body.function->blocks.items[block];
}

static bool is_live_phi(const Flow *flow, const Instr *instr) {
    return ir_op_of(instr)->action == IR_DO_PHI &&
           flow->printer->body.uses[instr->operands->index].count;
}

typedef struct Copy {
    CxxValue to;
    const char *from;
} Copy;

typedef LIST(Copy) Copies;

static Copies copies_on_edge(Flow *flow, uint32_t from, uint32_t to) {
    CxxPrinter *printer = flow->printer;
    Copies copies = {0};
    LIST_EACH(phi, &block_at(flow, to)->instrs) {
        if (!is_live_phi(flow, phi))
            continue;
        const Operand *incoming = ir_sources(phi);
        while (incoming[1].index != from)
            incoming += 2;
        Copy copy = {printer->body.values[phi->operands->index]};
        copy.from = cxx_assigned(printer, cxx_operand(printer, incoming), copy.to.is_signed);
        if (!string_equal(copy.from, copy.to.text))
            LIST_PUSH(printer->arena, &copies, copy);
    }
    return copies;
}

/* They happen at once, so one that reads what an earlier one writes is worked out first. */
static void print_copies(CxxPrinter *printer, Copies copies) {
    LIST_EACH(copy, &copies) {
        for (const Copy *earlier = copies.items; earlier < copy; earlier++)
            if (cxx_mentions(copy->from, earlier->to.text))
                copy->from = cxx_declare(
                    printer, cxx_type_name(printer, copy->to.type, copy->to.is_signed), copy->from);
    }
    LIST_EACH(copy, &copies) {
        cxx_line(printer, "%s = %s;", copy->to.text, copy->from);
    }
}

static bool is_printed_at_jump(const Flow *flow, uint32_t from, uint32_t to) {
    return flow->blocks[to].is_inline && !graph_dominates(flow->graph, to, from);
}

static void print_edge(Flow *flow, uint32_t from, uint32_t to, Context context) {
    CxxPrinter *printer = flow->printer;
    if (printer->is_refused)
        return;
    print_copies(printer, copies_on_edge(flow, from, to));
    if (is_printed_at_jump(flow, from, to)) {
        print_tree(flow, to, context);
    } else if (to == context.at_end) {
        return;
    } else if (to == context.on_break || to == context.on_continue) {
        cxx_line(printer, "%s;", to == context.on_break ? "break" : "continue");
    } else {
        cxx_goto(printer, to);
    }
}

static const char *negation(CxxPrinter *printer, const char *condition) {
    if (*condition != '!' || cxx_tight(printer, condition) != condition)
        return CXX_TEXT(printer, "!%s", cxx_tight(printer, condition));
    return cxx_loose(printer, condition + 1);
}

/* `else {` with nothing after it is dropped. */
static void close_if(CxxPrinter *printer) {
    CxxBody *body = &printer->body;
    CxxLine *last = &body->lines.items[body->lines.count - 1];
    if (last->text && string_equal(last->text, "} else {")) {
        last->text = "}";
        body->depth--;
    } else {
        cxx_line(printer, "}");
    }
}

static void print_branch(Flow *flow, uint32_t block, const Operand *sources, Context context) {
    CxxPrinter *printer = flow->printer;
    const char *condition = cxx_operand(printer, sources).text;
    uint32_t arms[] = {sources[1].index, sources[2].index};
    if (arms[0] == arms[1]) {
        cxx_line(printer, "{");
        print_edge(flow, block, arms[0], context);
        cxx_line(printer, "}");
        return;
    }
    bool jumps[2];
    for (uint32_t i = 0; i < COUNT_OF(arms); i++)
        jumps[i] = arms[i] != context.at_end && !is_printed_at_jump(flow, block, arms[i]);
    bool is_reversed = !jumps[0] && (jumps[1] || arms[0] == context.at_end);
    cxx_line(printer, "if (%s) {", is_reversed ? negation(printer, condition) : condition);
    print_edge(flow, block, arms[is_reversed], context);
    /* No goto may pass a declaration, so what precedes a label stays in braces. */
    bool needs_else = !jumps[is_reversed] || flow->blocks[block].joins.count;
    cxx_line(printer, needs_else ? "} else {" : "}");
    print_edge(flow, block, arms[!is_reversed], context);
    if (needs_else)
        close_if(printer);
}

static bool ends_with_jump(const CxxBody *body) {
    static const char *const jumps[] = {"break;", "continue;", "goto ", "return"};
    const CxxLine *last = &body->lines.items[body->lines.count - 1];
    for (size_t i = 0; last->text && last->variable == NO_INDEX && i < COUNT_OF(jumps); i++)
        if (string_starts_with(last->text, jumps[i]))
            return true;
    return false;
}

/* The sources are in pairs. In the first, the block is the default. */
static void print_switch(Flow *flow, uint32_t block, const Instr *instr, Context context) {
    CxxPrinter *printer = flow->printer;
    const Operand *sources = ir_sources(instr);
    uint32_t count = ir_source_count(instr);
    CxxValue value = cxx_operand(printer, sources);
    bool *is_printed = ARENA_ARRAY(printer->arena, bool, flow->graph->block_count);
    context.on_break = context.at_end;
    cxx_line(printer, "switch (%s) {", value.text);
    for (uint32_t i = 2; i <= count; i += 2) {
        uint32_t target = sources[i % count + 1].index;
        if (is_printed[target])
            continue;
        is_printed[target] = true;
        Text labels = {0};
        for (uint32_t j = i; j < count; j += 2)
            if (sources[j + 1].index == target)
                text_printf(&labels, "case %s: ",
                            cxx_number(printer, value.type, sources[j].bits, value.is_signed).text);
        cxx_line(printer, "%s%s{", text_string(&labels),
                 sources[1].index == target ? "default: " : "");
        text_free(&labels);
        print_edge(flow, block, target, context);
        if (!ends_with_jump(&printer->body))
            cxx_line(printer, "break;");
        cxx_line(printer, "}");
    }
    cxx_line(printer, "}");
}

static void print_terminator(Flow *flow, uint32_t block, Context context) {
    CxxPrinter *printer = flow->printer;
    const Block *own = block_at(flow, block);
    const Instr *last = &own->instrs.items[own->instrs.count - 1];
    const Operand *sources = ir_sources(last);
    switch (ir_op_of(last)->action) {
    case IR_DO_BRANCH:
        if (ir_source_count(last) == 1)
            print_edge(flow, block, sources->index, context);
        else
            print_branch(flow, block, sources, context);
        break;
    case IR_DO_SWITCH: print_switch(flow, block, last, context); break;
    case IR_DO_RETURN:
        if (ir_source_count(last))
            cxx_line(printer, "return %s;",
                     cxx_assigned(printer, cxx_operand(printer, sources), false));
        else if (printer->body.depth)
            cxx_line(printer, "return;");
        break;
    case IR_DO_UNREACHABLE: cxx_line(printer, "__builtin_unreachable();"); break;
    default: cxx_refuse(printer, "a terminator that is not modelled");
    }
}

static Context ending_at(Context context, const IndexList *blocks, uint32_t index) {
    context.at_end = index < blocks->count ? blocks->items[index] : context.at_end;
    return context;
}

static void print_followers(Flow *flow, const IndexList *blocks, Context context) {
    for (uint32_t i = 0; i < blocks->count; i++) {
        bool is_last = i + 1 == blocks->count;
        cxx_label(flow->printer, blocks->items[i]);
        if (!is_last)
            cxx_line(flow->printer, "{");
        print_tree(flow, blocks->items[i], ending_at(context, blocks, i + 1));
        if (!is_last)
            cxx_line(flow->printer, "}");
    }
}

static void print_body(Flow *flow, uint32_t block, Context context) {
    const IndexList *joins = &flow->blocks[block].joins;
    cxx_print_block(flow->printer, block);
    if (flow->printer->is_refused)
        return;
    print_terminator(flow, block, ending_at(context, joins, 0));
    print_followers(flow, joins, context);
}

/* `for (;;) { if (x) { break; }` becomes `while (!x) {`. */
static void move_test_into_loop(CxxPrinter *printer, uint32_t start) {
    enum { TEST_LINES = 3 };
    CxxBody *body = &printer->body;
    CxxLine *lines = &body->lines.items[start];
    for (uint32_t i = 1; i <= TEST_LINES; i++)
        if (start + i >= body->lines.count || !lines[i].text || lines[i].variable != NO_INDEX)
            return;
    if (!string_starts_with(lines[1].text, "if (") || !string_equal(lines[2].text, "break;") ||
        !string_equal(lines[3].text, "}"))
        return;
    const char *condition = arena_substring(printer->arena, lines[1].text + strlen("if ("),
                                            strlen(lines[1].text) - strlen("if () {"));
    condition = negation(printer, condition);
    lines->text = CXX_TEXT(printer, "while (%s) {", condition);
    for (uint32_t i = 0; i < TEST_LINES; i++)
        LIST_REMOVE(&body->lines, start + 1);
}

static void print_tree(Flow *flow, uint32_t block, Context context) {
    CxxPrinter *printer = flow->printer;
    const Placement *own = &flow->blocks[block];
    if (own->is_inline)
        cxx_label(printer, block);
    if (!own->is_header) {
        print_body(flow, block, context);
        return;
    }
    uint32_t start = printer->body.lines.count;
    cxx_line(printer, "for (;;) {");
    print_body(flow, block, (Context){block, ending_at(context, &own->exits, 0).at_end, block});
    cxx_line(printer, "}");
    move_test_into_loop(printer, start);
    print_followers(flow, &own->exits, context);
}

static void declare_phis(Flow *flow) {
    CxxPrinter *printer = flow->printer;
    LIST_EACH(block, &printer->body.function->blocks) {
        LIST_EACH(phi, &block->instrs) {
            if (!is_live_phi(flow, phi))
                continue;
            uint32_t index = phi->operands->index;
            CxxValue value =
                cxx_variable(ir_result_type(phi), NULL, printer->body.uses[index].wants_sign);
            value.text =
                cxx_declare(printer, cxx_type_name(printer, value.type, value.is_signed), NULL);
            printer->body.values[index] = value;
        }
    }
}

void cxx_print_blocks(CxxPrinter *printer) {
    const Graph *graph = &printer->body.graph;
    Flow flow = {printer, graph, ARENA_ARRAY(printer->arena, Placement, graph->block_count)};
    place_blocks(&flow);
    declare_phis(&flow);
    print_tree(&flow, 0, (Context){NO_INDEX, NO_INDEX, NO_INDEX});
}
