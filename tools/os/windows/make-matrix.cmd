@echo off
rem Double-click this to test every OpenCL device, and to open the results.
if not exist "%~dp0bin\clquirks.exe" (
  echo Unpack the whole zip file first, and then start this file from the unpacked folder.
  pause
  exit /b 2
)
echo Testing every OpenCL device. This takes some minutes; Ctrl-C keeps what has been found.
"%~dp0bin\clquirks.exe" run --out "%~dp0clquirks-out" %*
set code=%errorlevel%
if exist "%~dp0clquirks-out\matrix.html" (
  echo Attach matrix.html and matrix.json, from the folder clquirks-out, to your report.
  start "" "%~dp0clquirks-out\matrix.html"
)
pause
exit /b %code%
