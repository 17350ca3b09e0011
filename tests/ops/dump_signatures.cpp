// Prints every built-in signature, one fact a line, with tabs between the fields.
#include <iostream>
#include <string>

#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/ops.hpp"

using namespace onnxio;

namespace {

std::string default_text(const AttributeProto* value) {
    if (value == nullptr) {
        return "-";
    }
    if (value->type == AttributeProto::FLOAT) {
        return detail::number_text(static_cast<double>(value->f.value()));
    }
    return value->type == AttributeProto::INT
               ? std::to_string(value->i)
               : value->s.str() + detail::join(value->ints, " ") + detail::join(value->strings, " ");
}

void dump(std::string_view role, const ops::Parameter& parameter, const ops::Signature& signature) {
    std::cout << role << '\t' << parameter.name << '\t' << parameter.is_optional << parameter.is_variadic
              << parameter.is_mixed << '\t' << parameter.variable;
    for (const ops::ValueType type : signature.types(parameter).members()) {
        std::cout << '\t' << to_string(type);
    }
    std::cout << '\n';
}

void dump(const ops::Signature& signature) {
    std::cout << "operator\t" << signature.domain << '\t' << signature.name << '\t' << signature.since << '\t'
              << signature.is(ops::Trait::deprecated) << '\t' << signature.is(ops::Trait::unofficial) << '\n';
    for (const ops::Parameter& input : signature.inputs) {
        dump("input", input, signature);
    }
    for (const ops::Parameter& output : signature.outputs) {
        dump("output", output, signature);
    }
    for (const ops::Attribute& attribute : signature.attributes) {
        std::cout << "attribute\t" << attribute.name << '\t' << attribute.type << '\t'
                  << attribute.is_required << '\t'
                  << default_text(find_attribute(signature.defaults, attribute.name)) << '\t'
                  << detail::join(attribute.words, " ") << '\n';
    }
}

}  // namespace

int main() {
    const ops::Catalogue catalogue;
    for (const std::string_view domain : catalogue.domains()) {
        for (const std::string_view op_type : catalogue.op_types(domain)) {
            for (const ops::Signature& signature : catalogue.versions(domain, op_type)) {
                dump(signature);
            }
        }
    }
}
