"""Makes machine code only of the kernels that Python calls.

numba optimises and emits each function, and then again inside each of its callers, all the way up.
Here a *callee*, a kernel as other kernels call it, stays LLVM's source. An *entry*, a kernel as
Python calls it, is optimised with a copy of every callee that it needs.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary

from dealkit.jit.symbols import KernelCompiler


class CalleeCompiler(KernelCompiler):
    def define_pipelines(self) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _CalleeLibrary(codegen, self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        return super().define_pipelines()


class _CalleeLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Set the functions aside for callers to link, and leave none to be emitted."""
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                # Dropped where nothing uses it. It must never become `internal`: LLVM would change
                # how it is called, and the linker would still offer it to others by its name.
                function.linkage = llvm.Linkage.linkonce_odr
        self._shared_module = self._final_module.clone()
        passes = llvm.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        machine = llvm.Target.from_default_triple().create_target_machine()
        tuning = llvm.create_pipeline_tuning_options()
        passes.run(self._final_module, llvm.create_pass_builder(machine, tuning))
