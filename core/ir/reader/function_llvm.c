/* Reads functions and attributes. */
#include <string.h>

#include "core/ir/reader/reader.h"
#include "core/ir/value.h"

typedef struct Attributes {
    LLVMAttributeRef *items;
    uint32_t count;
} Attributes;

static Attributes attributes_of(IrReader *reader, LLVMValueRef holder,
                                LLVMAttributeIndex position) {
    bool is_function = LLVMIsAFunction(holder);
    uint32_t count = (is_function ? LLVMGetAttributeCountAtIndex
                                  : LLVMGetCallSiteAttributeCount)(holder, position);
    Attributes attributes = {ARENA_ARRAY(&reader->scratch, LLVMAttributeRef, count), count};
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, position,
                                                                         attributes.items);
    return attributes;
}

static bool is_named(LLVMAttributeRef attribute, const char *name) {
    return !LLVMIsStringAttribute(attribute) &&
           LLVMGetEnumAttributeKind(attribute) ==
               LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static IrFlags flag_of(LLVMAttributeRef attribute, const IrWord *words) {
    while (words->word && !is_named(attribute, words->word))
        words++;
    return words->flag;
}

/* LLVM-C cannot read a range, so this prints it on a function of its own. */
static Operand read_range(IrReader *reader, LLVMAttributeRef attribute) {
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", reader->context);
    LLVMValueRef function = LLVMAddFunction(
        module, "", LLVMFunctionType(LLVMVoidTypeInContext(reader->context), NULL, 0, false));
    LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex, attribute);
    const char *at = strstr(reader_keep_message(reader, LLVMPrintValueToString(function)), "(i");
    LLVMDisposeModule(module);
    at = at ? at + strlen("(i") : "";
    uint32_t width = (uint32_t)ir_read_number(&at);
    if (!width || width > IR_MAX_WIDTH)
        return (Operand){0};
    Operand bounds[2];
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        bounds[i] = ir_integer(width, ir_read_number(&at));
    return operand_list(reader->module->arena, type_void(), bounds, COUNT_OF(bounds));
}

Param ir_read_attributes(IrReader *reader, LLVMValueRef holder, LLVMAttributeIndex position) {
    Param param = {0};
    Attributes attributes = attributes_of(reader, holder, position);
    LIST_EACH(attribute, &attributes) {
        IrFlags by_pointer = flag_of(*attribute, ir_pointee_words);
        param.flags |= by_pointer | flag_of(*attribute, ir_value_words);
        if (by_pointer)
            param.pointee = ir_read_type(reader, LLVMGetTypeAttributeValue(*attribute));
        else if (is_named(*attribute, "align"))
            param.align = (uint32_t)LLVMGetEnumAttributeValue(*attribute);
        else if (is_named(*attribute, "dereferenceable") ||
                 is_named(*attribute, "dereferenceable_or_null"))
            param.dereferenceable = LLVMGetEnumAttributeValue(*attribute);
        else if (is_named(*attribute, "nofpclass"))
            param.flags |= LLVMGetEnumAttributeValue(*attribute) << IR_NOFPCLASS_SHIFT;
        else if (is_named(*attribute, "range"))
            param.range = read_range(reader, *attribute);
    }
    return param;
}

IrFlags ir_read_function_flags(IrReader *reader, LLVMValueRef holder) {
    unsigned convention = LLVMIsAFunction(holder) ? LLVMGetFunctionCallConv(holder)
                                                  : LLVMGetInstructionCallConv(holder);
    IrFlags flags = convention == LLVMFastCallConv ? IR_FASTCC : 0;
    Attributes attributes =
        attributes_of(reader, holder, (LLVMAttributeIndex)LLVMAttributeFunctionIndex);
    LIST_EACH(attribute, &attributes) {
        flags |= flag_of(*attribute, ir_function_words);
    }
    return flags;
}

/* The limit that an attribute's list of numbers sets: the last, or their product. */
static uint32_t read_limit(const char *numbers, bool multiply) {
    Uint128 limit = 1;
    do {
        Uint128 number = (uint32_t)ir_read_number(&numbers);
        limit = MIN_OF(multiply ? limit * number : number, UINT32_MAX);
    } while (*numbers == ',');
    return (uint32_t)limit;
}

static void read_string_attribute(IrReader *reader, LLVMAttributeRef attribute,
                                  Function *function) {
    unsigned key_length, value_length;
    const char *key = LLVMGetStringAttributeKind(attribute, &key_length);
    const char *value = LLVMGetStringAttributeValue(attribute, &value_length);
    key = arena_substring(&reader->scratch, key, key_length);
    value = value_length ? arena_substring(&reader->scratch, value, value_length) : "";
    if (string_equal(key, "nvvm.reqntid"))
        function_require_block(function, value);
    if (string_equal(key, IR_AMDGPU_THREADS))
        function->min_threads = (uint32_t)ir_read_number(&(const char *){value});
    if (string_equal(key, IR_AMDGPU_THREADS) || string_equal(key, IR_NVPTX_THREADS)) {
        function->max_threads = read_limit(value, string_equal(key, IR_NVPTX_THREADS));
    } else if (string_equal(key, IR_AMDGPU_REGISTERS) || string_equal(key, IR_NVPTX_REGISTERS)) {
        function->max_registers = read_limit(value, false);
    } else {
        Text text = {0};
        ir_append_quoted(&text, key, key_length);
        if (value_length) {
            text_append_char(&text, '=');
            ir_append_quoted(&text, value, value_length);
        }
        Arena *arena = reader->module->arena;
        LIST_PUSH(arena, &function->attributes, text_finish(&text, arena).data);
    }
}

bool ir_global_is_internal(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

static void read_params(IrReader *reader, LLVMValueRef source, Function *function) {
    Module *module = reader->module;
    const Type *result = ir_read_type(reader, LLVMGetReturnType(LLVMGlobalGetValueType(source)));
    reader_limit_value(reader, result);
    if (result->kind != TYPE_VOID) {
        Param param = ir_read_attributes(reader, source, LLVMAttributeReturnIndex);
        param.value.type = result;
        LIST_PUSH(module->arena, &function->results, param);
    }
    for (uint32_t i = 0; i < LLVMCountParams(source); i++) {
        LLVMValueRef value = LLVMGetParam(source, i);
        const Type *type = ir_read_type(reader, LLVMTypeOf(value));
        reader_limit_value(reader, type);
        Param param = ir_read_attributes(reader, source, i + 1);
        param.value = operand_variable(
            function_add_variable(module, function, type, reader_keep_name(reader, value)), type);
        reader_remember(reader, value, param.value.index);
        LIST_PUSH(module->arena, &function->params, param);
    }
}

static void read_required_block(IrReader *reader, LLVMValueRef source, Function *function) {
    static const char name[] = "reqd_work_group_size";
    unsigned kind = LLVMGetMDKindIDInContext(reader->context, name, sizeof name - 1);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(source, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef sizes[COUNT_OF(function->required_block)];
        LLVMValueRef node =
            LLVMMetadataAsValue(reader->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        if (LLVMValueMetadataEntriesGetKind(entries, i) != kind ||
            LLVMGetMDNodeNumOperands(node) != COUNT_OF(sizes))
            continue;
        LLVMGetMDNodeOperands(node, sizes);
        for (size_t axis = 0; axis < COUNT_OF(sizes); axis++) {
            bool is_number = sizes[axis] && LLVMIsAConstantInt(sizes[axis]);
            uint32_t size = is_number ? (uint32_t)ir_read_value(reader, sizes[axis]).bits : 1;
            function->required_block[axis] = MAX_OF(size, 1);
        }
    }
    LLVMDisposeValueMetadataEntries(entries);
}

uint32_t ir_declare_function(IrReader *reader, LLVMValueRef source) {
    Module *module = reader->module;
    uint32_t index = reader_recall(reader, source);
    if (index != NO_INDEX)
        return index;
    const char *name = reader_keep_name(reader, source);
    index = module_add_function(
        module, name ? name : arena_printf(module->arena, "function.%u", module->functions.count));
    reader_remember(reader, source, index);
    Function *function = &module->functions.items[index];
    unsigned convention = LLVMGetFunctionCallConv(source);
    function->is_kernel =
        convention == LLVMAMDGPUKERNELCallConv || convention == LLVMPTXKernelCallConv;
    function->flags = ir_read_function_flags(reader, source) |
                      (ir_global_is_internal(source) ? IR_INTERNAL : 0) |
                      (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(source)) ? IR_VARIADIC : 0);
    read_params(reader, source, function);
    read_required_block(reader, source, function);
    Attributes attributes =
        attributes_of(reader, source, (LLVMAttributeIndex)LLVMAttributeFunctionIndex);
    LIST_EACH(attribute, &attributes) {
        if (LLVMIsStringAttribute(*attribute))
            read_string_attribute(reader, *attribute, function);
    }
    return index;
}

/* Phis and branches refer forwards, so everything is numbered first. */
static void number_values(IrReader *reader, LLVMValueRef source) {
    Module *module = reader->module;
    Function *function = ir_function(&reader->builder);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef label = LLVMBasicBlockAsValue(block);
        reader_remember(reader, label,
                        function_add_block(module, function, reader_keep_name(reader, label)));
        for (LLVMValueRef value = LLVMGetFirstInstruction(block); value;
             value = LLVMGetNextInstruction(value)) {
            const Type *type = ir_read_type(reader, LLVMTypeOf(value));
            reader_limit_value(reader, type);
            if (type->kind != TYPE_VOID)
                reader_remember(
                    reader, value,
                    function_add_variable(module, function, type, reader_keep_name(reader, value)));
        }
    }
}

static const char *source_opcode(const Instr *instr) {
    if (!instr->opcode || ir_op_is_intrinsic(ir_op_of(instr)))
        return "call";
    return ir_op_of(instr)->action == IR_DO_OPAQUE ? NULL : instr->opcode->name;
}

static void prepend_hoisted(IrReader *reader) {
    Arena *arena = reader->module->arena;
    Block *entry = ir_function(&reader->builder)->blocks.items, own = *entry;
    if (!reader->hoisted.count)
        return;
    *entry = (Block){.name = own.name};
    LIST_EACH(instr, &reader->hoisted) {
        LIST_PUSH(arena, &entry->instrs, *instr);
    }
    LIST_EACH(instr, &own.instrs) {
        LIST_PUSH(arena, &entry->instrs, *instr);
    }
    reader->hoisted.count = 0;
}

void ir_read_body(IrReader *reader, LLVMValueRef source) {
    IrBuilder *builder = &reader->builder;
    *builder = (IrBuilder){reader->module, ir_declare_function(reader, source), 0};
    ir_function(builder)->line = lines_next_function(&reader->lines);
    number_values(reader, source);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block && !reader->problem;
         block = LLVMGetNextBasicBlock(block), builder->block++) {
        for (LLVMValueRef value = LLVMGetFirstInstruction(block); value;
             value = LLVMGetNextInstruction(value)) {
            Instr instr;
            uint32_t first_hoisted = reader->hoisted.count;
            bool is_kept = ir_read_instr(reader, value, &instr);
            instr.line = lines_next_instr(&reader->lines, source_opcode(&instr));
            for (uint32_t i = first_hoisted; i < reader->hoisted.count; i++)
                reader->hoisted.items[i].line = instr.line;
            if (is_kept)
                LIST_PUSH(reader->module->arena,
                          &ir_function(builder)->blocks.items[builder->block].instrs, instr);
        }
    }
    prepend_hoisted(reader);
    builder->function = NO_INDEX;
}
