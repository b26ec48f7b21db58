package duckdb

/*
#include <stdlib.h>
void headgateBindFunction(void *info);
void *headgateCopyBinding(void *id);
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

// registration is a function as one engine knows it.
type registration struct {
	*function
	engine *Engine
}

// registerFunctions makes the table of functions known to the database. Entries of one name are overloads.
func (e *Engine) registerFunctions(connection capi.Connection) error {
	overloads := map[string][]*function{}
	for _, f := range functions {
		overloads[f.name] = append(overloads[f.name], &f)
	}
	for name, entries := range overloads {
		set := capi.CreateScalarFunctionSet(name)
		ok := true
		for _, f := range entries {
			ok = ok && addOverload(set, registration{f, e})
		}
		ok = ok && capi.RegisterScalarFunctionSet(connection, set) == capi.StateSuccess
		if capi.DestroyScalarFunctionSet(&set); !ok {
			return fmt.Errorf("cannot register the function %s", name)
		}
	}
	return nil
}

func addOverload(set capi.ScalarFunctionSet, f registration) bool {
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
	capi.ScalarFunctionSetExtraInfo(scalar, inCMemory(cgo.NewHandle(f)), C.headgateReleaseFunction)
	capi.ScalarFunctionSetBind(scalar, C.headgateBindFunction)
	capi.ScalarFunctionSetFunction(scalar, C.headgateCallFunction)
	return capi.AddScalarFunctionToSet(set, scalar) == capi.StateSuccess
}

func inCMemory[T cgo.Handle | uint64](value T) unsafe.Pointer {
	memory := C.malloc(C.size_t(unsafe.Sizeof(value)))
	*(*T)(memory) = value
	return memory
}

// headgateBindFunction notes the connection of each use of a function, by which a call finds its query.
//
//export headgateBindFunction
func headgateBindFunction(info unsafe.Pointer) {
	bind := capi.BindInfo{Ptr: info}
	var client capi.ClientContext
	capi.ScalarFunctionGetClientContext(bind, &client)
	capi.ScalarFunctionSetBindData(bind, inCMemory(connectionID(client)), C.free)
	capi.ScalarFunctionSetBindDataCopy(bind, C.headgateCopyBinding)
}

//export headgateCopyBinding
func headgateCopyBinding(id unsafe.Pointer) unsafe.Pointer { return inCMemory(*(*uint64)(id)) }

//export headgateCallFunction
func headgateCallFunction(info, input, output unsafe.Pointer) {
	call := capi.FunctionInfo{Ptr: info}
	f := (*cgo.Handle)(capi.ScalarFunctionGetExtraInfo(call)).Value().(registration)
	ctx := f.engine.contextOf(*(*uint64)(capi.ScalarFunctionGetBindData(call)))
	if err := f.apply(ctx, capi.DataChunk{Ptr: input}, capi.Vector{Ptr: output}); err != nil {
		capi.ScalarFunctionSetError(call, encodeRaised(sqlerr.From(err)))
	}
}

//export headgateReleaseFunction
func headgateReleaseFunction(handle unsafe.Pointer) {
	(*cgo.Handle)(handle).Delete()
	C.free(handle)
}
