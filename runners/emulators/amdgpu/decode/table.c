#include "runners/emulators/amdgpu/decode/table.h"

#include <assert.h>
#include <string.h>

void gcn_opcode_add(GcnOpcodeTable *table, const GcnExecClass *exec_class, GcnOpcode row) {
    assert(exec_class->execute && !gcn_opcode_find(table, bytes_of_string(row.name)));
    row.exec_class = exec_class;
    map_put(table->arena, &table->by_name, row.name, strlen(row.name), table->rows.count);
    LIST_PUSH(table->arena, &table->rows, row);
}

void gcn_opcode_add_all(GcnOpcodeTable *table, const GcnExecClass *exec_class,
                        const GcnOpcode *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        gcn_opcode_add(table, exec_class, rows[i]);
}

const GcnOpcode *gcn_opcode_find(const GcnOpcodeTable *table, Bytes name) {
    uint32_t index = 0;
    bool found = map_find(&table->by_name, name.data, name.size, &index);
    return found ? &table->rows.items[index] : NULL;
}
