package duckdb

/*
#include <stdlib.h>
void headgateCallFunction(void *info, void *input, void *output);
void headgateReleaseFunction(void *handle);
*/
import "C"

import (
	"fmt"
	"runtime/cgo"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// registerFunctions makes the table of functions known to the database. Entries of one name are overloads.
func registerFunctions(connection capi.Connection) error {
	overloads := map[string][]*function{}
	for i := range functions {
		overloads[functions[i].name] = append(overloads[functions[i].name], &functions[i])
	}
	for name, entries := range overloads {
		set := capi.CreateScalarFunctionSet(name)
		ok := true
		for _, f := range entries {
			ok = ok && addOverload(set, f)
		}
		ok = ok && capi.RegisterScalarFunctionSet(connection, set) == capi.StateSuccess
		if capi.DestroyScalarFunctionSet(&set); !ok {
			return fmt.Errorf("cannot register the function %s", name)
		}
	}
	return nil
}

func addOverload(set capi.ScalarFunctionSet, f *function) bool {
	scalar := capi.CreateScalarFunction()
	defer capi.DestroyScalarFunction(&scalar)
	capi.ScalarFunctionSetName(scalar, f.name)
	for _, kind := range f.params {
		param := logicalType(kind)
		capi.ScalarFunctionAddParameter(scalar, param)
		capi.DestroyLogicalType(&param)
	}
	result := logicalType(f.result)
	defer capi.DestroyLogicalType(&result)
	capi.ScalarFunctionSetReturnType(scalar, result)

	// C may not keep a Go pointer, so it gets a handle, in memory of its own.
	handle := C.malloc(C.size_t(unsafe.Sizeof(cgo.Handle(0))))
	*(*cgo.Handle)(handle) = cgo.NewHandle(f)
	capi.ScalarFunctionSetExtraInfo(scalar, handle, C.headgateReleaseFunction)
	capi.ScalarFunctionSetFunction(scalar, C.headgateCallFunction)
	return capi.AddScalarFunctionToSet(set, scalar) == capi.StateSuccess
}

//export headgateCallFunction
func headgateCallFunction(info, input, output unsafe.Pointer) {
	call := capi.FunctionInfo{Ptr: info}
	f := (*cgo.Handle)(capi.ScalarFunctionGetExtraInfo(call)).Value().(*function)
	if err := f.apply(capi.DataChunk{Ptr: input}, capi.Vector{Ptr: output}); err != nil {
		capi.ScalarFunctionSetError(call, encodeRaised(sqlerr.From(err)))
	}
}

//export headgateReleaseFunction
func headgateReleaseFunction(handle unsafe.Pointer) {
	(*cgo.Handle)(handle).Delete()
	C.free(handle)
}
