/* Reads the signatures of the table's rows; table.h has their grammar. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/ir/layout.h"
#include "core/ir/table.h"

typedef struct SignatureReader {
    const char *at;
    const Type *overloads[IR_OVERLOADS];
} SignatureReader;

static uint32_t read_number(SignatureReader *reader) {
    uint32_t number = 0;
    for (; *reader->at >= '0' && *reader->at <= '9'; reader->at++)
        number = number * 10 + (uint32_t)(*reader->at - '0');
    return number;
}

static const Type *read_type(SignatureReader *reader);

static const Type *read_pair(SignatureReader *reader) {
    const Type *fields[2];
    for (size_t i = 0; i < COUNT_OF(fields); i++, reader->at++)
        fields[i] = read_type(reader);
    return type_struct(fields, COUNT_OF(fields), false);
}

static const Type *read_type(SignatureReader *reader) {
    const Type *t = reader->overloads[0] ? reader->overloads[0] : type_void();
    char letter = *reader->at++;
    if (letter == 'b')
        reader->at++;
    uint32_t number = read_number(reader);
    Space space = SPACE_GENERIC;
    switch (letter) {
    case '{': return read_pair(reader);
    case 'E': return type_scalar(t);
    case 'B': return t->kind == TYPE_VECTOR ? type_vector(type_bits(1), t->count) : type_bits(1);
    case 'i': return type_bits(number);
    case 'b': return type_float(FLOAT_BF16);
    case 'f': return type_float(number == 16 ? FLOAT_F16 : number == 32 ? FLOAT_F32 : FLOAT_F64);
    case 'p': ir_space_of(number, &space); return type_pointer(space);
    case 'v':
        if (number)
            return type_vector(read_type(reader), number);
        reader->at += strlen("oid");
        return type_void();
    default: return reader->overloads[letter - 'T'];
    }
}

static bool are_related(char relation, const Type *t, const Type *u) {
    if (relation == '*')
        return true;
    if (relation == '=')
        return t->bits == u->bits;
    if ((t->kind == TYPE_VECTOR) != (u->kind == TYPE_VECTOR) || type_lanes(t) != type_lanes(u))
        return false;
    return (relation != '<' || t->bits < u->bits) && (relation != '>' || t->bits > u->bits);
}

static bool is_permitted(const Type *type, IrTypeSet set) {
    return set ? type && ir_type_in(type, set) : !type;
}

bool ir_op_signature(const IrOp *op, const Type *t, const Type *u, IrSignature *signature) {
    if (!op->signature || !is_permitted(t, op->types) || !is_permitted(u, op->other_types))
        return false;
    SignatureReader reader = {op->signature, {t, u, type_bits(64)}};
    *signature = (IrSignature){.result = read_type(&reader)};
    for (reader.at += reader.at[1] == ')'; *reader.at++ != ')'; signature->source_count++) {
        assert(signature->source_count < IR_MAX_SOURCES);
        signature->sources[signature->source_count] = read_type(&reader);
        if (*reader.at == ':') {
            reader.at++;
            signature->immediate_limits[signature->source_count] = read_number(&reader);
        }
    }
    return !t || !u || op->action == IR_DO_UPDATE || are_related(*reader.at, t, u);
}

void ir_op_overloads(const IrOp *op, const Type *result, const Operand *sources,
                     const Type *overloads[IR_OVERLOADS]) {
    memset((void *)overloads, 0, IR_OVERLOADS * sizeof(const Type *));
    if (!op->types)
        return;
    const char *open = strchr(op->signature, '(');
    uint32_t position = 0;
    for (const char *at = op->signature; *at; at++) {
        position = at == open ? 0 : position + (*at == ',');
        if (*at < 'T' || *at > 'V')
            continue;
        if (at > open)
            overloads[*at - 'T'] = sources[position].type;
        else if (result)
            overloads[*at - 'T'] = op->signature[0] == '{' ? result->fields[position] : result;
    }
}
