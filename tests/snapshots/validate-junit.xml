<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dxil-validate" tests="7" skipped="0" failures="2" errors="2">
    <testsuite name="shaders" tests="4" skipped="0" errors="1" failures="1">
        <testcase name="vs.cso" classname="dxil-validate.shaders"/>
        <testcase name="ps.cso" classname="dxil-validate.shaders"/>
        <testcase name="a&amp;b.cso" classname="dxil-validate.shaders">
            <failure message="function @main: FUNCTION block: CALL record: it passes 3 arguments to a function that takes 5" type="BITCODE.VALID">a&amp;b.cso: error[BITCODE.VALID]: function @main: FUNCTION block: CALL record: it passes 3 arguments to a function that takes 5
    at part DXIL, byte 5063
a&amp;b.cso: note: the digest is valid, so a validator once signed this file, perhaps an older one with other rules
</failure>
        </testcase>
        <testcase name="every input can be read" classname="dxil-validate">
            <error message="not everything could be checked; the job&apos;s log says why"/>
        </testcase>
        <system-out>3 files checked: 2 valid, 1 invalid (1 error, 0 warnings); 1 other file not checked; 2 pipelines checked: 1 valid, 1 invalid (2 errors, 1 warning); 1 passed with a note; 1 pipeline not checked</system-out>
    </testsuite>
    <testsuite name="pipelines" tests="3" skipped="0" errors="1" failures="1">
        <testcase name="warned" classname="dxil-validate.pipelines">
            <system-out>pipeline warned: vs.cso: note: the pipeline&apos;s bindings are not checked, since it has no root signature
pipeline warned: ps.cso: warning[PIPELINE.CBUFFERLAYOUT]: ps.cso lays out Frame (b0) differently: fog is at byte 0, but at 16 in vs.cso; offset is at byte 16, but at 0 in vs.cso
</system-out>
        </testcase>
        <testcase name="&lt;b&gt;&quot;\u{1b}�]]&gt;" classname="dxil-validate.pipelines">
            <failure message="UV0 is an input of a&amp;b.cso, but no output of vs.cso" type="PIPELINE.SEMANTIC">pipeline &lt;b&gt;&quot;\u{1b}�]]&gt;: vs.cso: note: the pipeline&apos;s bindings are not checked, since it has no root signature
pipeline &lt;b&gt;&quot;\u{1b}�]]&gt;: a&amp;b.cso: error[PIPELINE.SEMANTIC]: UV0 is an input of a&amp;b.cso, but no output of vs.cso
    at part ISG1, byte 76
pipeline &lt;b&gt;&quot;\u{1b}�]]&gt;: a&amp;b.cso: error[PIPELINE.SEMANTIC]: RANGE0 is an input of a&amp;b.cso, but no output of vs.cso
    at part ISG1, byte 76
pipeline &lt;b&gt;&quot;\u{1b}�]]&gt;: note: its file a&amp;b.cso is invalid
</failure>
        </testcase>
        <testcase name="missing" classname="dxil-validate.pipelines">
            <error message="pipeline missing: note: it is not checked, since absent.cso cannot be read">pipeline missing: note: it is not checked, since absent.cso cannot be read
</error>
        </testcase>
    </testsuite>
</testsuites>
