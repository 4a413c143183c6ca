// SPDX-License-Identifier: MIT
/* Streams, locales, strings, the demangler and exceptions: the prebuilt parts of libstdc++. */
#include <cstdlib>
#include <cxxabi.h>
#include <sstream>
#include <stdexcept>
#include <typeinfo>

extern "C" {
#include "program.h"
}

namespace
{

struct Base {
	virtual ~Base()
	{
		sink = 1;
	}
};

struct Other {
	virtual unsigned value() const = 0;
	virtual ~Other() = default;
};

struct Derived : Base, Other {
	std::string name{ "a name that is too long to be kept inline" };

	unsigned value() const override
	{
		return name.at(sink % 80);
	}
};

template <typename Char> void use_streams()
{
	std::basic_stringstream<Char> stream;
	std::basic_string<Char> word;
	double real_number;
	long number;
	bool truth;

	stream << 42 << ' ' << std::hex << std::showbase << 255UL << ' ' << 2.5e-7 << ' '
	       << std::boolalpha << true << ' ' << std::fixed << 1e9L << " word " << &stream;
	stream.width(30);
	stream << -7LL << std::endl;
	stream >> std::dec >> number >> std::hex >> number >> real_number >> truth >> word;
	std::getline(stream.ignore(2), word);
	word.insert(1, word).replace(2, 9, 40, 'x').erase(3, 1).append(word, 1, 5);
	sink = word.find(word.substr(9, 3)) + word.rfind('x') + word.compare(stream.str());
	stream.seekg(3).unget();
}

__attribute__((noinline)) unsigned throw_through(unsigned kind)
{
	Derived object;
	const Base &base = kind == 2 ? Base() : static_cast<const Base &>(object);

	if (kind == 0)
		throw std::runtime_error(object.name);
	sink = kind == 1 ? 79 : 0;
	return dynamic_cast<const Other &>(base).value() + dynamic_cast<Other &>(object).value();
}

__attribute__((noinline)) void rethrow(unsigned kind)
{
	const std::string held(40 + kind, 'h');

	try {
		sink = throw_through(kind) + held.size();
	} catch (const std::out_of_range &) {
		throw;
	}
}

} // namespace

void use_cxx_library()
{
	static const char *const names[] = {
		"_ZNSt6vectorISt4pairIiPKcESaIS3_EE17_M_realloc_insertIJS3_EEEvN9__gnu_cxx17__normal_"
		"iteratorIPS3_S5_EEDpOT_",
		"_ZZN1A1fIiLi3EEEDTplfp_Li1EET_PFvRA4_KdEM1BFivEENKUlvE_clEv",
		"_ZTv0_n24_N3FooD1Ev.cold",
	};

	use_streams<char>();
	use_streams<wchar_t>();
	for (const char *name : names)
		std::free(abi::__cxa_demangle(name, nullptr, nullptr, nullptr));
	for (unsigned kind = 0; kind < 4; kind++) {
		try {
			rethrow(kind);
		} catch (const std::exception &error) {
			sink = *error.what() + *typeid(error).name();
		}
	}
}
